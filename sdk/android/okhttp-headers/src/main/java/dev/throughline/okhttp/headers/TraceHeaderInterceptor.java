package dev.throughline.okhttp.headers;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Adds a W3C {@code traceparent} header to requests for the listed hosts, and does nothing else.
 *
 * <pre>{@code
 * OkHttpClient client = new OkHttpClient.Builder()
 *     .addNetworkInterceptor(TraceHeaderInterceptor.builder("api.example.com").build())
 *     .build();
 * }</pre>
 *
 * <p>The retries and redirects of one call share a trace id, and each has its own span id. A header
 * that is already there is kept. No failure of this class reaches the call. An instance may be
 * shared between threads and clients.
 *
 * <p>It must be a <em>network</em> interceptor. As an application interceptor it adds nothing and
 * logs one warning, because OkHttp would copy the header to wherever a redirect leads.
 */
public final class TraceHeaderInterceptor implements Interceptor {
    private static final Logger LOGGER = Logger.getLogger("dev.throughline");

    private final HostList hosts;
    private final HeaderSource header;
    private final AtomicBoolean warned = new AtomicBoolean();

    private TraceHeaderInterceptor(HostList hosts, HeaderSource header) {
        this.hosts = hosts;
        this.header = header;
    }

    /**
     * Starts an interceptor that sends its header to these hosts alone, on any port and scheme.
     *
     * @param hosts each a name ({@code api.example.com}), an IP address, or a wildcard for all
     *     names below a domain ({@code *.example.com}, which leaves out {@code example.com})
     * @throws IllegalArgumentException if there is no host, or one has none of these forms
     */
    public static Builder builder(String... hosts) {
        return new Builder(new HostList(hosts));
    }

    @Override
    public Response intercept(Chain chain) throws IOException {
        Request request = chain.request();
        try {
            request = withHeader(request, chain);
        } catch (RuntimeException e) {
            warnOnce("TraceHeaderInterceptor failed, so a request left without its header.", e);
        }
        return chain.proceed(request);
    }

    private Request withHeader(Request request, Chain chain) {
        // Only a network interceptor has a connection.
        if (chain.connection() == null) {
            warnOnce("TraceHeaderInterceptor adds no header as an application interceptor, because"
                    + " redirects would carry it to unlisted hosts."
                    + " Use addNetworkInterceptor() in place of addInterceptor().", null);
            return request;
        }
        if (!hosts.contains(request.url()) || request.header(header.name()) != null) {
            return request;
        }
        return request.newBuilder().header(header.name(), header.nextValue(chain.call())).build();
    }

    private void warnOnce(String message, Throwable cause) {
        if (warned.compareAndSet(false, true)) {
            LOGGER.log(Level.WARNING, message, cause);
        }
    }

    /** The settings of an interceptor. Changing them does not affect one that is already built. */
    public static final class Builder {
        private final HostList hosts;
        private double sampledShare;
        private boolean requestIdOnly;

        private Builder(HostList hosts) {
            this.hosts = hosts;
        }

        /**
         * Sets the share of calls whose {@code traceparent} has the sampled flag. The default is 0.
         *
         * <p>Throughline's agent ignores the flag. A backend's own tracer usually obeys it, and
         * then records this share of the app's calls in place of the share it would have chosen.
         *
         * @throws IllegalArgumentException unless the share is from 0 to 1
         */
        public Builder sampledShare(double share) {
            if (Double.isNaN(share) || share < 0 || share > 1) {
                throw new IllegalArgumentException(
                        "sampledShare is " + share + ", but must be from 0 to 1: 5% is 0.05.");
            }
            sampledShare = share;
            return this;
        }

        /**
         * Sends {@code X-Request-ID}, a new UUID for each attempt, in place of {@code traceparent}.
         * That leaves sampling to the backend, so {@link #sampledShare} has no effect.
         */
        public Builder requestIdOnly(boolean enabled) {
            requestIdOnly = enabled;
            return this;
        }

        /** Returns an interceptor for {@code OkHttpClient.Builder.addNetworkInterceptor}. */
        public TraceHeaderInterceptor build() {
            // Ids must not repeat across devices, which a generator seeded by the clock risks.
            return build(new SecureRandom());
        }

        TraceHeaderInterceptor build(Random random) {
            HeaderSource header = requestIdOnly
                    ? new RequestIdSource(random)
                    : new TraceparentSource(random, sampledShare);
            return new TraceHeaderInterceptor(hosts, header);
        }
    }
}
