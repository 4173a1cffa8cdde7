package dev.throughline.okhttp.headers;

import java.util.Map;
import java.util.Random;
import java.util.WeakHashMap;
import okhttp3.Call;

/** W3C {@code traceparent}: a trace id and a sampled flag per call, and a span id per attempt. */
final class TraceparentSource implements HeaderSource {
    private static final String ZEROS = "0000000000000000";

    private final Random random;
    private final double sampledShare;

    // A network interceptor never learns that a call is over, so its entry goes when the call is
    // collected. A Trace must therefore not refer to its call.
    private final Map<Call, Trace> traces = new WeakHashMap<>();

    TraceparentSource(Random random, double sampledShare) {
        this.random = random;
        this.sampledShare = sampledShare;
    }

    @Override
    public String name() {
        return "traceparent";
    }

    @Override
    public String nextValue(Call call) {
        Trace trace = traceOf(call);
        return "00-" + trace.id + "-" + randomHex64() + (trace.sampled ? "-01" : "-00");
    }

    private synchronized Trace traceOf(Call call) {
        Trace trace = traces.get(call);
        if (trace == null) {
            trace = new Trace(randomHex64() + randomHex64(), random.nextDouble() < sampledShare);
            traces.put(call, trace);
        }
        return trace;
    }

    /** Returns 16 hex digits. They are never all zero, which would make an id invalid. */
    private String randomHex64() {
        long bits = random.nextLong();
        String digits = Long.toHexString(bits == 0 ? 1 : bits);
        return ZEROS.substring(digits.length()) + digits;
    }

    private static final class Trace {
        final String id;
        final boolean sampled;

        Trace(String id, boolean sampled) {
            this.id = id;
            this.sampled = sampled;
        }
    }
}
