package dev.muster.malformed;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded odd values, and ways to spoil a text or its bytes. No value names a host, or a provider that would dial one. */
record Damage(Random random) {
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "one",
            "one",
            "a",
            "b",
            "http",
            "default",
            "cpu",
            "memory",
            "1",
            "0",
            "-1",
            "500m",
            "512m",
            "1Gi",
            "1Ei",
            "9e99",
            "30s",
            "1ms",
            "2562047h",
            "25%",
            "0%",
            "100%",
            "a/b",
            "../..",
            "a.b",
            "*",
            "%s%n",
            "$(A",
            "$(PORT_X)",
            "{0}",
            "';--",
            "\\",
            "\"",
            "<a>",
            "\0",
            "\ud800",
            "\n",
            "\r\n",
            "\u001b[2J",
            "\u202e",
            "北🛰",
            "İ",
            "null",
            "NaN",
            "9999-12-31T23:59:59Z",
            "x".repeat(63),
            "x".repeat(254),
            "北".repeat(3000));
    private static final List<Long> WHOLES = List.of(
            0L,
            0L,
            1L,
            1L,
            2L,
            3L,
            -1L,
            101L,
            65_536L,
            (long) Integer.MAX_VALUE,
            (long) Integer.MIN_VALUE,
            1L << 32,
            1L << 60,
            Long.MAX_VALUE,
            Long.MIN_VALUE);
    private static final List<Double> FRACTIONS = List.of(0.0, -0.0, 0.5, 1e-320, 1e308, -1e308, 90.000001);
    private static final List<String> PUNCTUATION = List.of(
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            ": ",
            "\"",
            "'",
            "“",
            "\t",
            "\n",
            "\n---\n",
            "- ",
            "#",
            "&a ",
            "*a",
            "<<: ",
            "!!binary ",
            "? ",
            "|\n",
            "%",
            "/*",
            "\\u0000",
            "\\ud800",
            "\\U99999999",
            "\ufeff",
            "\u00a0",
            "\u0085",
            "[".repeat(2000));

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    String text() {
        return pick(TEXTS);
    }

    long whole() {
        return pick(WHOLES);
    }

    double fraction() {
        return pick(FRACTIONS);
    }

    String spoil(String sound) {
        var text = new StringBuilder(sound);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            switch (random.nextInt(6)) {
                case 0 -> text.setLength(at);
                case 1 -> text.delete(at, at + random.nextInt(12));
                case 2 -> text.insert(at, text.substring(at, Math.min(text.length(), at + 40)));
                case 3 -> text.insert(at, text());
                default -> text.insert(at, pick(PUNCTUATION));
            }
        }
        return text.toString();
    }

    byte[] spoil(byte[] sound) {
        byte[] bytes = Arrays.copyOf(sound, oneIn(3) ? random.nextInt(sound.length + 9) : sound.length);
        for (int edits = random.nextInt(4); edits > 0 && bytes.length > 0; edits--)
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
        return bytes;
    }

    /** Mostly as it is. */
    byte[] encode(String text) {
        byte[] bytes = text.getBytes(oneIn(20) ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return oneIn(12) ? spoil(bytes) : bytes;
    }
}
