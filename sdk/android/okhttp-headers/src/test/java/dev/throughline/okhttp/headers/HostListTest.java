package dev.throughline.okhttp.headers;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which entries are accepted, and which hosts they match. */
final class HostListTest {
    @ParameterizedTest
    @CsvSource({
        "api.example.com,     api.example.com",
        "API.Example.COM,     api.EXAMPLE.com",
        "api.example.com.,    api.example.com",
        "api.example.com,     api.example.com.",
        "my_service,          my_service",
        "*.example.com,       api.example.com",
        "*.Example.com.,      a.b.example.com",
        "*.example.com,       api.example.com.",
        "bücher.example,      xn--bcher-kva.example",
        "xn--bcher-kva.example, BÜCHER.example",
        "*.bücher.example,    shop.xn--bcher-kva.example",
        "192.0.2.1,           192.0.2.1",
        "2001:DB8:0:0:0:0:0:1, [2001:db8::1]",
        "[::1],               [0:0:0:0:0:0:0:1]",
    })
    void entryMatches(String entry, String host) {
        assertTrue(new HostList(entry).contains(HttpUrl.get("https://" + host + ":8443/")));
    }

    @ParameterizedTest
    @CsvSource({
        "example.com,   api.example.com",
        "example.com,   badexample.com",
        "example.com,   example.com.evil.test",
        "example.com,   example.com@evil.test",
        "example.com,   evil.test/example.com",
        "example.com,   ex\u0430mple.com", // Cyrillic a
        "*.example.com, example.com",
        "*.example.com, badexample.com",
        "*.example.com, api.example.com.evil.test",
        "*.example.com, evil.test#.example.com",
        "192.0.2.1,     192.0.2.10",
        "192.0.2.1,     192.0.2.1.evil.test",
        "::1,           [1::1]",
    })
    void entryDoesNotMatch(String entry, String authority) {
        assertFalse(new HostList(entry).contains(HttpUrl.get("https://" + authority)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
        "https://example.com | a URL",
        "example.com/v1      | a URL",
        "192.0.2.0/24        | an address range",
        "example.com:443     | has a port",
        "*.example.com:443   | has a port",
        "[::1]:443           | has a port",
        "*                   | first label",
        "*example.com        | first label",
        "api.*.com           | first label",
        "*.*.com             | first label",
        "*.0.2.1             | cannot match IP addresses",
        "*.[::1]             | cannot match IP addresses",
        "*.                  | neither a name",
        "*..                 | neither a name",
        ".                   | neither a name",
        ".example.com        | neither a name",
        "a..example.com      | neither a name",
        "a.test,b.test       | neither a name",
        "user@example.com    | neither a name",
        "' example.com'      | neither a name",
        "''                  | empty",
        "                    | empty",
    })
    void badEntryIsNamedWithItsFault(String entry, String fault) {
        String message = refusalOf("good.test", entry);

        assertTrue(message.contains("\"" + entry + "\"") && message.contains(fault), message);
    }

    @Test
    void emptyListIsRefused() {
        assertTrue(refusalOf().startsWith("No hosts"));
        assertTrue(refusalOf((String[]) null).startsWith("No hosts"));
    }

    private static String refusalOf(String... hosts) {
        return assertThrows(IllegalArgumentException.class,
                () -> TraceHeaderInterceptor.builder(hosts)).getMessage();
    }
}
