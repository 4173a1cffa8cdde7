package dev.throughline.okhttp.headers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Random;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sampled flag. */
final class SamplingTest {
    private static final String HOST = "api.test";
    private static final int CALLS = 200;

    @RegisterExtension
    final LoopbackServer server = new LoopbackServer();

    private final TraceHeaderInterceptor.Builder builder = TraceHeaderInterceptor.builder(HOST);

    @Test
    void noCallIsSampledByDefault() throws IOException {
        assertEquals(0, countSampledCalls(builder.build()));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.1, 0.75, 1})
    void shareOfCallsIsSampled(double share) throws IOException {
        long sampled = countSampledCalls(builder.sampledShare(share).build(new Random(1)));

        double binomialDeviation = Math.sqrt(CALLS * share * (1 - share));
        assertEquals(CALLS * share, (double) sampled, 3 * binomialDeviation);
    }

    @ParameterizedTest
    @ValueSource(doubles = {-0.01, 1.01, 5, Double.NaN, Double.POSITIVE_INFINITY})
    void shareOutOfRangeIsRefused(double share) {
        Exception error =
                assertThrows(IllegalArgumentException.class, () -> builder.sampledShare(share));

        assertTrue(error.getMessage().contains("from 0 to 1"), error.getMessage());
    }

    @Test
    void builtInterceptorIgnoresLaterSettings() throws IOException {
        TraceHeaderInterceptor interceptor = builder.sampledShare(1).build();
        builder.sampledShare(0).requestIdOnly(true);

        server.get(server.clientWith(interceptor), HOST);

        assertTrue(server.traceparents().get(0).sampled);
    }

    private long countSampledCalls(TraceHeaderInterceptor interceptor) throws IOException {
        OkHttpClient client = server.clientWith(interceptor);
        for (int i = 0; i < CALLS; i++) {
            server.get(client, HOST);
        }
        return server.traceparents().stream().filter(header -> header.sampled).count();
    }
}
