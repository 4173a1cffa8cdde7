package dev.throughline.okhttp.headers;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A received header. Constructing one asserts that it is valid by W3C Trace Context. */
final class Traceparent {
    private static final Pattern VALID =
            Pattern.compile("00-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-0([01])");

    final String traceId;
    final String spanId;
    final boolean sampled;

    Traceparent(String value) {
        Matcher fields = VALID.matcher(String.valueOf(value));
        assertTrue(fields.matches(), "not a valid traceparent: " + value);
        traceId = fields.group(1);
        spanId = fields.group(2);
        sampled = fields.group(3).equals("1");
    }

    static long distinct(List<Traceparent> headers, Function<Traceparent, Object> field) {
        return headers.stream().map(field).distinct().count();
    }
}
