package dev.throughline.demo;

import dev.throughline.okhttp.headers.TraceHeaderInterceptor;
import java.io.IOException;
import java.net.Proxy;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Collections;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okio.Okio;

/** One timed request, on a connection of its own with a full TLS handshake. */
final class Fetch {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private Fetch() {}

    /** Reads the whole response, closes the connection and returns the {@link Report}. */
    static String get(HttpUrl url, StallingTrustManager trust)
            throws IOException, GeneralSecurityException {
        Timeline timeline = new Timeline();
        OkHttpClient client = newClient(url.host(), trust)
                .eventListener(timeline)
                .protocols(Collections.singletonList(Protocol.HTTP_1_1))
                .build();

        try (Response response = client.newCall(request(url)).execute()) {
            long bytes = response.body().source().readAll(Okio.blackhole());
            String traceId = traceId(response);
            return Report.success(traceId, response.code(), bytes, timeline, trust.stalledNs());
        } finally {
            client.connectionPool().evictAll();
        }
    }

    static Request request(HttpUrl url) {
        // Without this OkHttp asks for gzip, and the bytes read would differ from those sent.
        return new Request.Builder().url(url).header("Accept-Encoding", "identity").build();
    }

    static String traceId(Response response) {
        return response.networkResponse().request().header("traceparent").split("-")[1];
    }

    /** A new client has no connection to reuse, and a new SSLContext no session to resume. */
    static OkHttpClient.Builder newClient(String host, X509TrustManager trust)
            throws GeneralSecurityException {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, new TrustManager[] {trust}, null);

        return new OkHttpClient.Builder()
                .addNetworkInterceptor(TraceHeaderInterceptor.builder(host).build())
                .socketFactory(new NoDelaySocketFactory())
                .sslSocketFactory(tls.getSocketFactory(), trust)
                .proxy(Proxy.NO_PROXY)
                .followRedirects(false)
                .retryOnConnectionFailure(false)
                .connectTimeout(TIMEOUT)
                .readTimeout(TIMEOUT);
    }
}
