package dev.throughline.okhttp.headers;

import static dev.throughline.okhttp.headers.Traceparent.distinct;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random host lists against random redirect chains, judged by a model that compares labels. */
final class RedirectPropertyTest {
    // Few labels, each a look-alike of another, make near misses common.
    private static final String[] LABELS = {"a", "aa", "b-a"};
    private static final int CALLS_PER_SEED = 25;
    private static final int HOPS = 6;

    @RegisterExtension
    final LoopbackServer server = new LoopbackServer();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    void listedHopsShareOneTraceAndOthersGetNothing(long seed) throws IOException {
        Random random = new Random(seed);
        int listedHops = 0;
        for (int i = 0; i < CALLS_PER_SEED; i++) {
            List<String> entries = Arrays.asList("*." + name(random, 2), name(random, 3));
            List<String> hops = new ArrayList<>();
            while (hops.size() < HOPS) {
                hops.add(name(random, 3));
            }
            follow(entries, hops, random);
            listedHops += checkHops(entries, hops);
        }
        assertTrue(listedHops > 10 && listedHops < CALLS_PER_SEED * HOPS - 10,
                "the seed must give both listed and unlisted hops");
    }

    private void follow(List<String> entries, List<String> hops, Random random) throws IOException {
        String[] hosts = entries.stream().map(host -> respell(host, random)).toArray(String[]::new);
        TraceHeaderInterceptor interceptor =
                TraceHeaderInterceptor.builder(hosts).sampledShare(0.5).build(random);
        server.received.clear();
        hops.stream().skip(1).forEach(hop -> server.thenRedirectTo(respell(hop, random)));
        server.get(server.clientWith(interceptor), respell(hops.get(0), random));
    }

    /** Returns how many hops were listed. */
    private int checkHops(List<String> entries, List<String> hops) {
        List<String> values = server.valuesOf("traceparent");
        List<Traceparent> sent = new ArrayList<>();
        for (int i = 0; i < hops.size(); i++) {
            String hop = hops.get(i);
            boolean listed = entries.stream().anyMatch(entry -> modelMatches(entry, hop));
            assertEquals(listed, values.get(i) != null, hop + " against " + entries);
            if (listed) {
                sent.add(new Traceparent(values.get(i)));
            }
        }
        assertTrue(distinct(sent, header -> header.traceId) <= 1, "one trace id: " + values);
        assertTrue(distinct(sent, header -> header.sampled) <= 1, "one flag: " + values);
        assertEquals(sent.size(), distinct(sent, header -> header.spanId));
        return sent.size();
    }

    private static boolean modelMatches(String entry, String host) {
        List<String> wanted = Arrays.asList(entry.split("\\."));
        List<String> labels = Arrays.asList(host.split("\\."));
        if (!wanted.get(0).equals("*")) {
            return labels.equals(wanted);
        }
        List<String> domain = wanted.subList(1, wanted.size());
        int extra = labels.size() - domain.size();
        return extra > 0 && labels.subList(extra, labels.size()).equals(domain);
    }

    private static String name(Random random, int maxLabels) {
        return random.ints(1 + random.nextInt(maxLabels), 0, LABELS.length)
                .mapToObj(index -> LABELS[index])
                .collect(Collectors.joining(".", "", ".test"));
    }

    /** Returns the same name, maybe in upper case and maybe with a trailing dot. */
    private static String respell(String name, Random random) {
        String cased = random.nextBoolean() ? name.toUpperCase(Locale.ROOT) : name;
        return random.nextBoolean() ? cased + "." : cased;
    }
}
