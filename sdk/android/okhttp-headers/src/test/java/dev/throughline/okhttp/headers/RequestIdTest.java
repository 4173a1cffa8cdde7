package dev.throughline.okhttp.headers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The mode that sends only X-Request-ID. */
final class RequestIdTest {
    private static final String HOST = "api.test";

    @RegisterExtension
    final LoopbackServer server = new LoopbackServer();

    private final OkHttpClient client = server.clientWith(
            TraceHeaderInterceptor.builder(HOST).requestIdOnly(true).build(new Random(1)));

    @Test
    void eachAttemptGetsItsOwnVersion4Uuid() throws IOException {
        for (int i = 0; i < 15; i++) {
            server.thenRedirectTo(HOST);
        }

        server.get(client, HOST);

        List<String> ids = server.valuesOf("X-Request-ID");
        assertEquals(16, new HashSet<>(ids).size());
        for (String id : ids) {
            assertEquals(4, UUID.fromString(id).version());
            assertEquals(2, UUID.fromString(id).variant());
        }
    }

    @Test
    void headerThatIsAlreadyThereIsKept() throws IOException {
        Request request = server.request(HOST).newBuilder().header("x-request-id", "mine").build();

        client.newCall(request).execute().close();

        assertEquals(Collections.singletonList("mine"), server.valuesOf("X-Request-ID"));
    }

    @Test
    void redirectToAnUnlistedHostGetsNone() throws IOException {
        server.thenRedirectTo("other.test");

        server.get(client, HOST);

        assertNotNull(server.valuesOf("X-Request-ID").get(0));
        assertNull(server.valuesOf("X-Request-ID").get(1));
    }
}
