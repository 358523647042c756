package dev.muster.format;

import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.InvalidField;
import dev.muster.model.Portion;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, and amounts written as in Kubernetes. Each method throws {@link InvalidField}, with no field. */
public final class Quantities {
    private static final int LONGEST = 64;
    // The exponent is short, so that no text can ask for a huge power of ten.
    private static final String DECIMAL = "[+-]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?";
    private static final Pattern NUMBER = Pattern.compile(DECIMAL);
    private static final Pattern QUANTITY = Pattern.compile("(" + DECIMAL + ")\\h?([A-Za-z]*)");
    private static final Pattern SPAN = Pattern.compile("([0-9]+\\.?[0-9]*|\\.[0-9]+)\\h?(ns|us|µs|ms|s|m|h)\\h?");
    private static final Pattern LOOSE_UNIT = Pattern.compile("(?i)[kmgtpe]i?b?");
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final Map<String, BigDecimal> BYTES_IN = byteUnits();
    private static final Map<String, BigDecimal> MILLIS_OF_CPU_IN =
            Map.of("m", BigDecimal.ONE, "", BigDecimal.valueOf(1000), "k", BigDecimal.valueOf(1_000_000));
    private static final Map<String, String> MILLIS_IN =
            Map.of("ns", "1e-6", "us", "1e-3", "µs", "1e-3", "ms", "1", "s", "1000", "m", "60000", "h", "3600000");

    private Quantities() {}

    /** {@code 2}, {@code 0.5} or {@code 500m}. */
    public static Cpu cpu(String text) {
        long plain = plain(text, MILLIS_OF_CPU_IN);
        if (plain >= 0) return new Cpu(plain);
        String expected = "must be a number of cores such as 2, 0.5 or 500m";
        Matcher parts = match(QUANTITY, text, expected);
        BigDecimal factor = MILLIS_OF_CPU_IN.get(parts.group(2));
        if (factor == null) throw invalid(expected, text);
        BigDecimal millis = new BigDecimal(parts.group(1)).multiply(factor);
        if (!isWhole(millis)) throw invalid("must be a multiple of 1m, a thousandth of a core", text);
        return new Cpu(amount(millis, text));
    }

    /** {@code 256Mi}, {@code 1.5G} or a count of bytes. A fraction of a unit is rounded up to whole bytes. */
    public static Bytes bytes(String text) {
        long plain = plain(text, BYTES_IN);
        if (plain >= 0) return new Bytes(plain);
        String expected = "must be a size such as 256Mi, 2Gi or 1G";
        Matcher parts = match(QUANTITY, text, expected);
        String number = parts.group(1);
        String unit = parts.group(2);
        BigDecimal factor = BYTES_IN.get(unit);
        if (factor == null) {
            if (!LOOSE_UNIT.matcher(unit).matches()) throw invalid(expected, text);
            String letter = unit.substring(0, 1).toUpperCase(Locale.ROOT);
            throw new InvalidField(
                    "",
                    "is %s, %s; write %s%si (powers of 1024) or %s%s (powers of 1000)"
                            .formatted(
                                    Wording.quoted(text),
                                    unit.equals("m") ? "which means thousandths of a byte" : "whose unit is ambiguous",
                                    number,
                                    letter,
                                    number,
                                    letter.replace('K', 'k')));
        }
        BigDecimal count = new BigDecimal(number).multiply(factor);
        if (factor.compareTo(BigDecimal.ONE) == 0 && !isWhole(count))
            throw invalid("needs a unit, as in " + number + "Gi", text);
        return new Bytes(amount(count, text));
    }

    /** {@code 30s}, {@code 1m30s}, {@code 1.5h} or {@code 0}, in whole milliseconds. */
    public static Duration duration(String text) {
        String expected = "must be a duration with a unit (ms, s, m or h), such as 30s or 1m30s";
        String spans = trimmed(text);
        if (spans.equals("0")) return Duration.ZERO;
        if (spans.startsWith("-")) throw invalid("must not be negative", text);
        if (spans.isEmpty() || spans.length() > LONGEST) throw invalid(expected, text);
        BigDecimal millis = BigDecimal.ZERO;
        Matcher span = SPAN.matcher(spans);
        for (int from = 0; from < spans.length(); from = span.end()) {
            if (!span.region(from, spans.length()).lookingAt()) throw invalid(expected, text);
            millis = millis.add(new BigDecimal(span.group(1)).multiply(new BigDecimal(MILLIS_IN.get(span.group(2)))));
        }
        if (!isWhole(millis)) throw invalid("must be a multiple of 1ms", text);
        // Callers may count in nanoseconds, which must fit too.
        return Duration.ofNanos(amount(millis.movePointRight(6), text));
    }

    static long whole(String text, long least, long most) {
        String expected = "must be a whole number";
        BigDecimal number = isDigits(text)
                ? BigDecimal.valueOf(Long.parseLong(text))
                : new BigDecimal(match(NUMBER, text, expected + " such as 1000").group());
        if (!isWhole(number)) throw invalid(expected, text);
        if (number.compareTo(BigDecimal.valueOf(least)) < 0) throw invalid("is too small", text);
        if (number.compareTo(BigDecimal.valueOf(most)) > 0) throw invalid("is too large", text);
        return number.longValue();
    }

    static Portion portion(String text) {
        String plain = text.strip();
        boolean percent = plain.endsWith("%");
        long amount;
        try {
            amount = whole(percent ? plain.substring(0, plain.length() - 1).strip() : plain, 0, Integer.MAX_VALUE);
        } catch (InvalidField e) {
            throw invalid("must be a whole number or percentage, 0 or more, such as 2 or 25%", text);
        }
        return new Portion((int) amount, percent);
    }

    static double decimal(String text) {
        double number = Double.parseDouble(
                match(NUMBER, text, "must be a number such as 12 or 0.5").group());
        if (Double.isInfinite(number)) throw invalid("is too large", text);
        return number == 0 ? 0 : number;
    }

    static InvalidField invalid(String expected, String text) {
        return new InvalidField("", expected + "; was " + Wording.quoted(text));
    }

    /** Digits and a unit, as in all that Muster has written itself, need no pattern. Anything else gives -1. */
    private static long plain(String text, Map<String, BigDecimal> units) {
        int digits = leadingDigits(text);
        BigDecimal factor = digits == 0 || digits > 18 ? null : units.get(text.substring(digits));
        if (factor == null) return -1;
        long count = Long.parseLong(text, 0, digits, 10);
        return count <= Long.MAX_VALUE / factor.longValue() ? count * factor.longValue() : -1;
    }

    private static Matcher match(Pattern pattern, String text, String expected) {
        if (text.length() > LONGEST) throw invalid(expected, text);
        Matcher matcher = pattern.matcher(trimmed(text));
        if (!matcher.matches()) throw invalid(expected, text);
        return matcher;
    }

    /** Typeset text has its own space and minus sign. */
    private static String trimmed(String text) {
        return text.replace('\u00a0', ' ').replace('\u2212', '-').strip();
    }

    private static long amount(BigDecimal value, String text) {
        if (value.signum() < 0) throw invalid("must not be negative", text);
        if (value.compareTo(LARGEST) > 0) throw invalid("is too large", text);
        return value.setScale(0, RoundingMode.CEILING).longValue();
    }

    private static boolean isWhole(BigDecimal number) {
        return number.scale() <= 0 || number.stripTrailingZeros().scale() <= 0;
    }

    private static boolean isDigits(String text) {
        return !text.isEmpty() && text.length() <= 18 && leadingDigits(text) == text.length();
    }

    private static int leadingDigits(String text) {
        int count = 0;
        while (count < text.length() && text.charAt(count) >= '0' && text.charAt(count) <= '9') count++;
        return count;
    }

    private static Map<String, BigDecimal> byteUnits() {
        var units = new HashMap<>(Map.of("", BigDecimal.ONE, "B", BigDecimal.ONE));
        for (int power = 1; power <= 6; power++) {
            String letter = "KMGTPE".substring(power - 1, power);
            units.put(letter.replace('K', 'k'), BigDecimal.valueOf(1000).pow(power));
            units.put(letter + "i", BigDecimal.valueOf(1024).pow(power));
            units.put(letter + "iB", BigDecimal.valueOf(1024).pow(power));
        }
        return Map.copyOf(units);
    }
}
