package dev.muster.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The checks that records share. Each throws {@link InvalidField}. */
public final class Require {
    public static final int MAX_NAME_LENGTH = 128;
    private static final Duration LONGEST = Duration.ofDays(365);

    private Require() {}

    public static void that(boolean holds, String field, String message) {
        if (!holds) throw new InvalidField(field, message);
    }

    public static void name(String field, String name) {
        if (!isName(name)) {
            throw new InvalidField(
                    field,
                    "must be 1 to %d letters, digits, '-', '_' or '.', and not dots alone; was %s"
                            .formatted(MAX_NAME_LENGTH, quoted(name)));
        }
    }

    /** Dots alone are left out because they mean something else in a URL and in a file system. */
    public static boolean isName(String name) {
        return isWord(name, "", MAX_NAME_LENGTH)
                && (name.charAt(0) != '.' || !name.replace(".", "").isEmpty());
    }

    /** Labels hold nothing that a selector would read as an operator. */
    public static void labels(String field, Map<String, String> labels) {
        labels.forEach((key, value) -> {
            if (!isWord(key, "/", 253)) {
                throw new InvalidField(
                        field, "keys must be 1 to 253 letters, digits, '-', '_', '.' or '/'; was " + quoted(key));
            }
            if (!value.isEmpty() && !isWord(value, "/:", 253)) {
                throw new InvalidField(
                        field + "." + key,
                        "must be at most 253 letters, digits, '-', '_', '.', '/' or ':'; was " + quoted(value));
            }
        });
    }

    /** For a field that holds one key, written like that of a label. */
    static void key(String field, String key) {
        if (!isWord(key, "/", 253))
            throw new InvalidField(
                    field, "needs a key of 1 to 253 letters, digits, '-', '_', '.' or '/'; was " + quoted(key));
    }

    public static void between(String field, long value, long least, long most) {
        if (value < least || value > most) {
            throw new InvalidField(field, "must be from %d to %d, was %d".formatted(least, most, value));
        }
    }

    public static void between(String field, double value, double least, double most) {
        if (!(value >= least && value <= most)) {
            throw new InvalidField(
                    field, "must be from %s to %s, was %s".formatted(plain(least), plain(most), plain(value)));
        }
    }

    public static void between(String field, Duration value, Duration least, Duration most) {
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            throw new InvalidField(field, "must be from %s to %s".formatted(Spelling.of(least), Spelling.of(most)));
        }
    }

    /** And at most a year. */
    public static void atLeast(String field, Duration value, Duration least) {
        between(field, value, least, LONGEST);
    }

    /** The message never repeats the text, which may be a key. */
    static void pem(String field, String text, String label) {
        that(
                text.contains("-----BEGIN ") && text.contains(label + "-----") && text.contains("-----END "),
                field,
                "must be PEM text, from its -----BEGIN " + label
                        + "----- line to its END line; not a path, and not in base64");
    }

    /** Gives it without any private key. Some tools keep both in one file, and certificates are shown in replies. */
    static String certificates(String field, String text) {
        pem(field, text, "CERTIFICATE");
        return text.replaceAll(
                "(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*PRIVATE KEY-----\\s*|\\z)", "");
    }

    /** For the settings {@code certificate} and {@code key} of one section: the paths of both, or neither. */
    static void keyFiles(String section, @Nullable String certificate, @Nullable String key) {
        that(certificate == null || key != null, "certificate", "needs " + section + ".key too");
        that(key == null || certificate != null, "key", "needs " + section + ".certificate too");
        if (certificate != null) pemPath("certificate", certificate);
        if (key != null) pemPath("key", key);
    }

    /** So that a key that was pasted is not repeated as the name of a missing file. */
    private static void pemPath(String field, String path) {
        that(
                !path.contains("-----BEGIN") && path.chars().noneMatch(Character::isISOControl),
                field,
                "must be the path of a PEM file, not its text");
    }

    public static void notBlank(String field, String text) {
        that(!text.isBlank(), field, "must not be empty");
    }

    /** Of the named alternatives, whose values follow in the same order, one must be set. */
    public static void exactlyOne(String names, @Nullable Object... values) {
        long set = Arrays.stream(values).filter(Objects::nonNull).count();
        if (set != 1) throw new InvalidField("", "must have exactly one of %s, but has %d".formatted(names, set));
    }

    public static <T> void distinct(String field, List<T> items, String part, Function<T, ?> key) {
        var seen = new HashSet<Object>();
        for (int i = 0; i < items.size(); i++) {
            Object value = key.apply(items.get(i));
            if (value != null && !seen.add(value)) {
                throw new InvalidField("%s[%d].%s".formatted(field, i, part), "repeats " + quoted(value.toString()));
            }
        }
    }

    private static boolean isWord(String text, String alsoAllowed, int longest) {
        if (text.isEmpty() || text.length() > longest) return false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean alphanumeric = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
            if (!alphanumeric && c != '-' && c != '_' && c != '.' && alsoAllowed.indexOf(c) < 0) return false;
        }
        return true;
    }

    private static String plain(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : String.valueOf(value);
    }

    static String quoted(String text) {
        return "\"" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "\"";
    }
}
