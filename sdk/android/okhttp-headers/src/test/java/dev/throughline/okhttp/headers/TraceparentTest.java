package dev.throughline.okhttp.headers;

import static dev.throughline.okhttp.headers.Traceparent.distinct;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which ids the server sees, over the attempts of one call and across calls. */
final class TraceparentTest {
    private static final String HOST = "api.test";

    @RegisterExtension
    final LoopbackServer server = new LoopbackServer();

    private final OkHttpClient client =
            server.clientWith(TraceHeaderInterceptor.builder(HOST).build());

    @Test
    void redirectsStayInOneTrace() throws IOException {
        server.thenRedirectTo(HOST);
        server.thenRedirectTo(HOST);

        server.get(client, HOST);

        assertOneTraceOf(3, server.traceparents());
    }

    @Test
    void retryAfterABrokenConnectionStaysInOneTrace() throws IOException {
        // OkHttp retries when it is a pooled connection that breaks.
        server.get(client, HOST);
        server.received.clear();
        server.thenHangUp();

        server.get(client, HOST);

        assertOneTraceOf(2, server.traceparents());
    }

    @Test
    void retryWithCredentialsStaysInOneTrace() throws IOException {
        server.thenReply(401, "WWW-Authenticate", "Bearer");
        OkHttpClient authenticating = client.newBuilder()
                .authenticator((route, response) ->
                        response.request().newBuilder().header("Authorization", "Bearer x").build())
                .build();

        server.get(authenticating, HOST);

        assertOneTraceOf(2, server.traceparents());
    }

    @Test
    void retryByTheAppsInterceptorStaysInOneTrace() throws IOException {
        OkHttpClient retrying = client.newBuilder()
                .addInterceptor(chain -> {
                    Response first = chain.proceed(chain.request());
                    first.close();
                    return chain.proceed(first.request());
                })
                .build();

        server.get(retrying, HOST);

        assertOneTraceOf(2, server.traceparents());
    }

    @Test
    void eachCallOfOneRequestStartsATrace() throws IOException {
        Call call = client.newCall(server.request(HOST));

        call.execute().close();
        call.clone().execute().close();
        client.newCall(call.request()).execute().close();

        assertEquals(3, distinct(server.traceparents(), header -> header.traceId));
    }

    @Test
    void overlappingCallsShareNoId() throws Exception {
        Callable<Void> get = () -> {
            server.get(client, HOST);
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            for (Future<Void> result : threads.invokeAll(Collections.nCopies(200, get))) {
                result.get();
            }
        } finally {
            threads.shutdown();
        }

        assertEquals(200, distinct(server.traceparents(), header -> header.traceId));
        assertEquals(200, distinct(server.traceparents(), header -> header.spanId));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 0xabc, -1, Long.MIN_VALUE})
    void extremeRandomNumbersGiveValidIds(long bits) throws IOException {
        Random stuck = new Random() {
            @Override
            public long nextLong() {
                return bits;
            }
        };

        server.get(server.clientWith(TraceHeaderInterceptor.builder(HOST).build(stuck)), HOST);

        assertOneTraceOf(1, server.traceparents());
    }

    @ParameterizedTest
    @ValueSource(strings = {"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01", "junk", ""})
    void headerThatIsAlreadyThereIsKept(String value) throws IOException {
        server.thenRedirectTo(HOST);
        Request request = server.request(HOST).newBuilder().header("TraceParent", value).build();

        client.newCall(request).execute().close();

        assertEquals(Arrays.asList(value, value), server.valuesOf("traceparent"));
    }

    private static void assertOneTraceOf(int attempts, List<Traceparent> headers) {
        assertEquals(attempts, headers.size());
        assertEquals(1, distinct(headers, header -> header.traceId));
        assertEquals(attempts, distinct(headers, header -> header.spanId));
    }
}
