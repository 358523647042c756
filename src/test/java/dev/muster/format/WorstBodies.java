package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the bodies that cost the most memory, in a JVM of its own, and prints a line of what came of each. */
final class WorstBodies {
    private static final int BODY_BYTES = 64 << 20;

    /** 160 MB, which stand for a server, and for the copy that taking a multipart body apart makes. */
    static final byte[][] BALLAST = new byte[160 * 16][1 << 16];

    private static final String CLUSTER =
            "{\"apiVersion\":\"muster/v1\",\"kind\":\"Cluster\",\"spec\":{\"provider\":\"fake\"},\"metadata\":{\"name\":\"c%d\"%s}}\n";

    private WorstBodies() {}

    public static void main(String[] arguments) {
        bodies().forEach((name, body) -> {
            String result = Documents.read(List.of(new Source("", body.get())))
                    .fold(read -> "read " + read.manifests().size(), problem -> problem.detail());
            System.out.println(name + ": " + result);
        });
    }

    private static Map<String, Supplier<byte[]>> bodies() {
        var bodies = new LinkedHashMap<String, Supplier<byte[]>>();
        bodies.put("yaml text", () -> filled("a: 北", i -> "x".repeat(1000)));
        bodies.put("json text", () -> filled("{\"a\": \"北", i -> "x".repeat(1000)));
        bodies.put("pasted", () -> filled("{“a”: 1,", i -> "\r\n".repeat(500)));
        bodies.put("mappings", () -> filled("{\"a\":[", i -> "{\"a\":{}},".repeat(100)));
        bodies.put("anchors", () -> filled("", i -> "k%d: &a%d {}\n".formatted(i, i)));
        bodies.put("documents", () -> filled("", i -> CLUSTER.formatted(i, "")));
        bodies.put("labels", () -> filled("", i -> CLUSTER.formatted(i, ",\"labels\":" + pairs(i))));
        bodies.put(
                "wide texts",
                () -> filled(
                        "", i -> CLUSTER.formatted(i, ",\"annotations\":{\"a\":\"北" + "x".repeat(1 << 20) + "\"}")));
        bodies.put(
                "aliases",
                () -> filled(
                        "",
                        i -> "---\n- &a " + CLUSTER.formatted(i, ",\"labels\":" + pairs(i))
                                + IntStream.range(0, 100)
                                        .mapToObj(n -> "- {<<: *a, metadata: {name: c%d-%d}}\n".formatted(i, n))
                                        .collect(Collectors.joining())));
        bodies.put(
                "warnings",
                () -> filled(
                        "",
                        i ->
                                "{\"workload\":{\"kind\":\"container\",\"name\":\"w%d\",\"image\":\"i\",\"北\":1,\"b\":1,\"c\":1}}"
                                        .formatted(i)));
        bodies.put(
                "allocations",
                () -> filled(
                        "",
                        i ->
                                "{\"apiVersion\":\"globalscheduler.com/v1\",\"kind\":\"Allocation\",\"metadata\":{\"name\":\"a%d\",\"labels\":%s},\"spec\":{\"resource_group\":{\"resources\":[%s]}}}"
                                        .formatted(
                                                i,
                                                pairs(i),
                                                many(n -> "{\"name\":\"r" + n
                                                        + "\",\"virtual_machine\":{\"image\":\"i\"}}"))));
        bodies.put(
                "stratos",
                () -> filled(
                        "",
                        i -> "{\"applicationId\":\"a%d\",\"components\":{\"cartridges\":[%s]}}"
                                .formatted(
                                        i,
                                        many(n ->
                                                "{\"type\":\"t\",\"subscribableInfo\":{\"alias\":\"a" + n + "\"}}"))));
        return bodies;
    }

    private static String pairs(int document) {
        return "{" + many(n -> "\"k" + document + "-" + n + "\":\"" + document + "-" + n + "\"") + "}";
    }

    private static String many(IntFunction<String> item) {
        return IntStream.range(0, 999).mapToObj(item).collect(Collectors.joining(","));
    }

    /** As many whole pieces as fit, and then line ends. */
    private static byte[] filled(String start, IntFunction<String> pieces) {
        byte[] body = new byte[BODY_BYTES];
        Arrays.fill(body, (byte) '\n');
        byte[] piece = start.getBytes(UTF_8);
        for (int at = 0, i = 0;
                at + piece.length <= body.length;
                piece = pieces.apply(i++).getBytes(UTF_8)) {
            System.arraycopy(piece, 0, body, at, piece.length);
            at += piece.length;
        }
        return body;
    }
}
