package dev.muster.format;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Puts users' text into messages safely, and guesses what a misspelt word meant. */
final class Wording {
    private static final int LONGEST = 60;
    private static final Pattern CREDENTIALS = Pattern.compile("(?s):.*@");

    private Wording() {}

    /** What looks like the password of a URL is left out. */
    static String quoted(String text) {
        String start = text.length() > 1000 ? text.substring(0, 1000) : text;
        return '"' + clipped(CREDENTIALS.matcher(start).replaceFirst(":***@"), LONGEST) + '"';
    }

    /** Cuts a text short, and spells out the characters that cannot be seen or that a terminal would obey. */
    static String clipped(String text, int longest) {
        var shown = new StringBuilder();
        text.codePoints().limit(longest).forEach(c -> {
            if (isVisible(c)) shown.appendCodePoint(c);
            else shown.append("\\u%04x".formatted(c));
        });
        return text.codePointCount(0, text.length()) > longest ? shown + "..." : shown.toString();
    }

    private static boolean isVisible(int c) {
        int type = Character.getType(c);
        return c == ' '
                || !(Character.isSpaceChar(c)
                        || type == Character.CONTROL
                        || type == Character.FORMAT
                        || type == Character.SURROGATE);
    }

    /** Drops what spellings of one name differ in: case, width, '_' and '-'. */
    static String folded(String word) {
        return Normalizer.normalize(word, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replace("_", "")
                .replace("-", "");
    }

    /** {@code sshUser} as {@code ssh_user}. */
    static String snakeCase(String name) {
        return name.replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    }

    static String nearest(String word, Collection<String> known) {
        return Collections.min(known, Comparator.comparingInt(candidate -> distance(word, candidate)));
    }

    /** The nearest known word, if it is near enough to be what was meant. */
    static Optional<String> meant(String word, Collection<String> known) {
        int length = folded(word).length();
        List<String> near = known.stream()
                .filter(candidate -> {
                    int allowed = Math.max(1, candidate.length() / 4);
                    return Math.abs(candidate.length() - length) <= allowed && distance(word, candidate) <= allowed;
                })
                .toList();
        return near.isEmpty() ? Optional.empty() : Optional.of(nearest(word, near));
    }

    /** Stricter than {@link #meant}, for where unknown words are allowed. Short words are all near to each other. */
    static boolean isSlipFor(String word, String known) {
        return known.length() > 3
                && Math.abs(folded(word).length() - folded(known).length()) <= 1
                && distance(word, known) == 1;
    }

    /** Edit distance, in which swapping two neighbours is one edit. */
    private static int distance(String typed, String known) {
        String a = folded(typed.substring(0, Math.min(typed.length(), LONGEST)));
        String b = folded(known);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1))
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
        return edits[a.length()][b.length()];
    }
}
