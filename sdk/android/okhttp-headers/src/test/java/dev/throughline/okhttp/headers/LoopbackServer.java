package dev.throughline.okhttp.headers;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okio.Okio;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A real HTTP server for one test. It records each request, and answers from a script or 204. */
final class LoopbackServer implements BeforeEachCallback, AfterEachCallback {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    /** A request as it arrived. */
    static final class Received {
        final String line;
        final Headers headers = new Headers();
        final String body;

        Received(HttpExchange exchange) throws IOException {
            line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
            headers.putAll(exchange.getRequestHeaders());
            body = Okio.buffer(Okio.source(exchange.getRequestBody())).readUtf8();
        }
    }

    private interface Reply {
        void send(HttpExchange exchange) throws IOException;
    }

    final List<Received> received = new CopyOnWriteArrayList<>();

    private final Queue<Reply> script = new ConcurrentLinkedQueue<>();
    private final OkHttpClient client = new OkHttpClient.Builder()
            .dns(name -> Collections.singletonList(LOOPBACK))
            .proxy(Proxy.NO_PROXY)
            .build();
    private HttpServer server;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        server.createContext("/", this::handle);
        server.start();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        client.connectionPool().evictAll();
        server.stop(0);
    }

    /** Starts a client for which every name resolves to this server. */
    OkHttpClient.Builder clientBuilder() {
        return client.newBuilder();
    }

    OkHttpClient clientWith(Interceptor networkInterceptor) {
        return clientBuilder().addNetworkInterceptor(networkInterceptor).build();
    }

    Request request(String host) {
        return new Request.Builder().url(url(host)).build();
    }

    void get(OkHttpClient caller, String host) throws IOException {
        caller.newCall(request(host)).execute().close();
    }

    void thenReply(int status, String header, String value) {
        script.add(exchange -> {
            exchange.getResponseHeaders().set(header, value);
            exchange.sendResponseHeaders(status, -1);
        });
    }

    void thenRedirectTo(String host) {
        thenReply(302, "Location", url(host).toString());
    }

    void thenHangUp() {
        script.add(HttpExchange::close);
    }

    /** Returns the header's value in each request so far: null if absent, joined if repeated. */
    List<String> valuesOf(String header) {
        return received.stream()
                .map(request -> request.headers.get(header))
                .map(values -> values == null ? null : String.join(",", values))
                .collect(Collectors.toList());
    }

    List<Traceparent> traceparents() {
        return valuesOf("traceparent").stream().map(Traceparent::new).collect(Collectors.toList());
    }

    private HttpUrl url(String host) {
        int port = server.getAddress().getPort();
        return new HttpUrl.Builder().scheme("http").host(host).port(port).build();
    }

    private void handle(HttpExchange exchange) throws IOException {
        received.add(new Received(exchange));
        Reply reply = script.poll();
        if (reply == null) {
            exchange.sendResponseHeaders(204, -1);
        } else {
            reply.send(exchange);
        }
        exchange.close();
    }
}
