package dev.throughline.okhttp.headers;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * The hosts that may receive the header. Immutable.
 *
 * <p>Entries go through OkHttp's own URL parser, so case, international names and the spellings of
 * an IPv6 address compare just as they do in the OkHttp version that makes the request.
 */
final class HostList {
    private static final String WILDCARD = "*.";
    private static final String EXAMPLES =
            "Write hosts like \"api.example.com\", \"*.example.com\" or \"192.0.2.1\".";
    private static final Pattern NAME = Pattern.compile("[a-z0-9_-]+(\\.[a-z0-9_-]+)*");
    private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(.*\\.)?([0-9]+|0x[0-9a-f]*)");

    private final Set<String> exactHosts = new HashSet<>();
    // Each keeps its leading dot, so that ".example.com" cannot match "badexample.com".
    private final List<String> suffixes = new ArrayList<>();

    /** Throws IllegalArgumentException, naming the entry, unless all are valid and there is one. */
    HostList(String... entries) {
        if (entries == null || entries.length == 0) {
            throw new IllegalArgumentException(
                    "No hosts were given, so no request would get the header. " + EXAMPLES);
        }
        for (String entry : entries) {
            add(entry);
        }
    }

    boolean contains(HttpUrl url) {
        String host = withoutTrailingDot(url.host());
        for (String suffix : suffixes) {
            if (host.endsWith(suffix)) {
                return true;
            }
        }
        return exactHosts.contains(host);
    }

    private void add(String entry) {
        if (entry == null || entry.isEmpty()) {
            throw invalid(entry, "it is empty");
        }
        if (entry.contains("/")) {
            throw invalid(entry, "it is a URL or an address range");
        }
        if (entry.lastIndexOf('*') > (entry.startsWith(WILDCARD) ? 0 : -1)) {
            throw invalid(entry, "\"*\" can only be the first label, before a domain");
        }
        if (!entry.startsWith(WILDCARD)) {
            exactHosts.add(canonicalHost(entry, entry));
            return;
        }
        String domain = canonicalHost(entry, entry.substring(WILDCARD.length()));
        if (isIpv6(domain) || ENDS_IN_NUMBER.matcher(domain).matches()) {
            throw invalid(entry, "a wildcard cannot match IP addresses");
        }
        suffixes.add("." + domain);
    }

    private static String canonicalHost(String entry, String text) {
        String host = parseHost(text);
        if (host != null && (isIpv6(host) || NAME.matcher(host).matches())) {
            return host;
        }
        boolean hasPort = text.matches("([^:]+|\\[.+\\]):[0-9]+");
        throw invalid(entry, hasPort ? "it has a port" : "it is neither a name nor an IP address");
    }

    /** Returns null if OkHttp would not accept the text as a URL's host. */
    private static String parseHost(String text) {
        try {
            HttpUrl url = new HttpUrl.Builder().scheme("https").host(text).build();
            return withoutTrailingDot(url.host());
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static boolean isIpv6(String host) {
        return host.contains(":");
    }

    private static String withoutTrailingDot(String host) {
        return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    }

    private static IllegalArgumentException invalid(String entry, String reason) {
        return new IllegalArgumentException(
                "Cannot use \"" + entry + "\" as a host: " + reason + ". " + EXAMPLES);
    }
}
