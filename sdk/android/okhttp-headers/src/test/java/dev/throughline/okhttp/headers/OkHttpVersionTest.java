package dev.throughline.okhttp.headers;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Guards the build: a mistake in its class paths would test one OkHttp several times. */
final class OkHttpVersionTest {
    @RegisterExtension
    final LoopbackServer server = new LoopbackServer();

    @Test
    void callsAreMadeByTheVersionThatTheBuildNames() throws IOException {
        server.get(server.clientBuilder().build(), "api.test");

        assertEquals("okhttp/" + System.getProperty("okhttp.version"),
                server.valuesOf("User-Agent").get(0));
    }
}
