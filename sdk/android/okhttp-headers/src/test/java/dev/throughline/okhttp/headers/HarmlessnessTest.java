package dev.throughline.okhttp.headers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import okhttp3.Cache;
import okhttp3.Call;
import okhttp3.FormBody;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The app's call is the same with the interceptor as without, even when something goes wrong. */
final class HarmlessnessTest {
    private static final String HOST = "api.test";

    @RegisterExtension
    final LoopbackServer server = new LoopbackServer();

    @RegisterExtension
    final Warnings warnings = new Warnings();

    private final TraceHeaderInterceptor.Builder builder = TraceHeaderInterceptor.builder(HOST);

    @ParameterizedTest
    @CsvSource({"false, traceparent", "true, X-Request-ID"})
    void serverSeesOneMoreHeaderAndNoOtherChange(boolean requestIdOnly, String header)
            throws IOException {
        Request post = server.request(HOST).newBuilder()
                .header("Cookie", "a=b")
                .post(new FormBody.Builder().add("item", "7").build())
                .build();

        server.clientBuilder().build().newCall(post).execute().close();
        server.clientWith(builder.requestIdOnly(requestIdOnly).build())
                .newCall(post).execute().close();

        LoopbackServer.Received bare = server.received.get(0);
        LoopbackServer.Received traced = server.received.get(1);
        assertNotNull(traced.headers.remove(header));
        assertEquals(bare.headers, traced.headers);
        assertEquals(bare.line, traced.line);
        assertEquals("item=7", traced.body);
        assertEquals(Collections.emptyList(), warnings.records);
    }

    @Test
    void appGetsBackItsOwnRequest() throws IOException {
        Request request = server.request(HOST);

        try (Response response = server.clientWith(builder.build()).newCall(request).execute()) {
            assertSame(request, response.request());
        }
    }

    @Test
    void cachedResponseIsStillUsed(@TempDir File directory) throws IOException {
        server.thenReply(200, "Cache-Control", "max-age=600");
        try (Cache cache = new Cache(directory, 1 << 20)) {
            OkHttpClient client =
                    server.clientWith(builder.build()).newBuilder().cache(cache).build();

            server.get(client, HOST);
            server.get(client, HOST);

            assertEquals(1, cache.hitCount());
        }
    }

    @Test
    void failureOfTheCallReachesTheAppUntouched() {
        RuntimeException failure = new IllegalStateException("the app's own");
        OkHttpClient client = server.clientWith(builder.build()).newBuilder()
                .addNetworkInterceptor(chain -> {
                    throw failure;
                })
                .build();

        assertSame(failure, assertThrows(RuntimeException.class, () -> server.get(client, HOST)));
        assertEquals(Collections.emptyList(), warnings.records);
    }

    @Test
    void failureOfTheInterceptorCostsOnlyTheHeader() throws IOException {
        RuntimeException failure = new IllegalStateException("no entropy");
        OkHttpClient client = server.clientWith(builder.build(new Random() {
            @Override
            public long nextLong() {
                throw failure;
            }
        }));

        server.get(client, HOST);
        server.get(client, HOST);

        assertEquals(Arrays.asList(null, null), server.valuesOf("traceparent"));
        assertEquals(1, warnings.records.size());
        assertSame(failure, warnings.records.get(0).getThrown());
    }

    @Test
    void applicationInterceptorSendsNothingAndWarnsOnce() throws IOException {
        OkHttpClient client = server.clientBuilder().addInterceptor(builder.build()).build();
        server.thenRedirectTo("other.test");

        server.get(client, HOST);
        server.get(client, HOST);

        assertEquals(Arrays.asList(null, null, null), server.valuesOf("traceparent"));
        assertEquals(1, warnings.records.size());
        assertTrue(warnings.records.get(0).getMessage().contains("addNetworkInterceptor"));
    }

    @Test
    void finishedCallCanBeCollected() throws IOException, InterruptedException {
        OkHttpClient client = server.clientWith(builder.build());
        WeakReference<Call> call = execute(client);
        // A pooled connection may refer to the last call that used it.
        client.connectionPool().evictAll();

        for (int i = 0; i < 100 && call.get() != null; i++) {
            System.gc();
            Thread.sleep(10);
        }

        assertNull(call.get());
        // Using the client again shows that the interceptor outlived the call.
        server.get(client, HOST);
        assertEquals(2, server.traceparents().size());
    }

    private WeakReference<Call> execute(OkHttpClient client) throws IOException {
        Call call = client.newCall(server.request(HOST));
        call.execute().close();
        return new WeakReference<>(call);
    }
}
