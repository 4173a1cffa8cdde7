package dev.throughline.okhttp.headers;

import java.util.Random;
import java.util.UUID;
import okhttp3.Call;

/** {@code X-Request-ID}: a version 4 UUID for each attempt, so that it names one server span. */
final class RequestIdSource implements HeaderSource {
    private static final long VERSION_MASK = 0xfL << 12;
    private static final long VERSION_4 = 0x4L << 12;
    private static final long VARIANT_MASK = 0b11L << 62;
    private static final long VARIANT_IETF = 0b10L << 62;

    private final Random random;

    RequestIdSource(Random random) {
        this.random = random;
    }

    @Override
    public String name() {
        return "X-Request-ID";
    }

    @Override
    public String nextValue(Call call) {
        long high = (random.nextLong() & ~VERSION_MASK) | VERSION_4;
        long low = (random.nextLong() & ~VARIANT_MASK) | VARIANT_IETF;
        return new UUID(high, low).toString();
    }
}
