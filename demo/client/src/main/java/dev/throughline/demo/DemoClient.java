package dev.throughline.demo;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Paths;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.X509TrustManager;
import okhttp3.HttpUrl;

/**
 * An OkHttp client that is driven over stdin, and reports what it measured on stdout.
 *
 * <p>It prints {@code ready}, then answers each line {@code GET <url> <stall_ms>} with one line of
 * JSON: a {@link Report}. The first request also pays for loading the JVM's TLS and HTTP classes.
 * The line {@code MULTIPLEX <url>...} is answered by {@link Multiplex}.
 */
public final class DemoClient {
    private static final Pattern COMMAND = Pattern.compile("GET +(https://\\S+) +([0-9]{1,9})");
    private static final String MULTIPLEX = "MULTIPLEX ";

    private DemoClient() {}

    /** Takes one argument: the PEM file of the only certificate to trust. */
    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            System.err.println("usage: DemoClient CA_PEM");
            System.exit(2);
        }
        // In compatibility mode the JDK sends ChangeCipherSpec before it checks the certificate,
        // which would put a part of the client's second flight ahead of the stall.
        System.setProperty("jdk.tls.client.useCompatibilityMode", "false");

        try {
            serve(Certificates.trustOnly(Paths.get(args[0])));
        } catch (GeneralSecurityException e) {
            System.err.println("DemoClient: cannot trust " + args[0] + ": " + e.getMessage()
                    + ". Pass a PEM file that holds the server's certificate or its issuer's.");
            System.exit(1);
        }
    }

    private static void serve(X509TrustManager trust) throws IOException {
        BufferedReader commands =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        System.out.println("ready");
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            System.out.println(answer(line, trust));
        }
    }

    private static String answer(String line, X509TrustManager trust) {
        if (line.startsWith(MULTIPLEX)) {
            return multiplex(line.substring(MULTIPLEX.length()), trust);
        }
        Matcher command = COMMAND.matcher(line.trim());
        if (!command.matches()) {
            return Report.error("expected \"GET <https url> <stall_ms>\", got \"" + line + "\"");
        }
        try {
            HttpUrl url = HttpUrl.get(command.group(1));
            long stallMs = Long.parseLong(command.group(2));
            return Fetch.get(url, new StallingTrustManager(trust, stallMs));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            return Report.error(e.toString());
        }
    }

    private static String multiplex(String words, X509TrustManager trust) {
        try {
            List<HttpUrl> urls = new ArrayList<>();
            for (String word : words.trim().split(" +")) {
                urls.add(HttpUrl.get(word));
            }
            return Multiplex.get(urls, trust);
        } catch (IOException | GeneralSecurityException | ExecutionException
                | InterruptedException | IllegalArgumentException e) {
            return Report.error(e.toString());
        }
    }
}
