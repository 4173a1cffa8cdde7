package dev.throughline.demo;

import java.util.Locale;

/** The JSON lines that answer commands. */
final class Report {
    private Report() {}

    /**
     * {@code total_ms} and {@code first_byte_ms} count from the start of the connect.
     * {@code connect_ms} is TCP's handshake alone, and {@code tls_ms} includes {@code stall_ms}.
     */
    static String success(String traceId, int status, long bytes, Timeline at, long stalledNs) {
        return String.format(Locale.ROOT,
                "{\"trace_id\": %s, \"status\": %d, \"bytes\": %d, \"total_ms\": %.3f,"
                        + " \"connect_ms\": %.3f, \"tls_ms\": %.3f, \"stall_ms\": %.3f,"
                        + " \"first_byte_ms\": %.3f}",
                quote(traceId), status, bytes,
                toMs(at.lastByteNs - at.connectStartNs),
                toMs(at.tlsStartNs - at.connectStartNs),
                toMs(at.tlsEndNs - at.tlsStartNs),
                toMs(stalledNs),
                toMs(at.firstByteNs - at.connectStartNs));
    }

    static String stream(String traceId, int status, long bytes) {
        return String.format(Locale.ROOT, "{\"trace_id\": %s, \"status\": %d, \"bytes\": %d}",
                quote(traceId), status, bytes);
    }

    static String error(String message) {
        return "{\"error\": " + quote(message) + "}";
    }

    private static double toMs(long ns) {
        return ns / 1e6;
    }

    private static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c == '"' || c == '\\') {
                json.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                json.append(String.format("\\u%04x", (int) c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }
}
