package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.format.Quantities;
import dev.muster.model.Resources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Ages and amounts, rounded for reading. */
public final class Figures {
    private Figures() {}

    /** {@code 45s}, {@code 12m}, {@code 5h}, {@code 3d}; empty for what is not a time. */
    static String age(String time, Instant now) {
        try {
            long seconds =
                    Math.max(0, Duration.between(Instant.parse(time), now).toSeconds());
            if (seconds < 120) return seconds + "s";
            if (seconds < 120 * 60) return seconds / 60 + "m";
            return seconds < 48 * 3600 ? seconds / 3600 + "h" : seconds / 86_400 + "d";
        } catch (DateTimeParseException notATime) {
            return "";
        }
    }

    /** Cores for CPU, and the largest binary unit for sizes. */
    static String amount(String counter, long amount) {
        if (counter.equals(Resources.CPU))
            return BigDecimal.valueOf(amount, 3).stripTrailingZeros().toPlainString();
        boolean size = counter.equals(Resources.MEMORY) || counter.startsWith(Resources.STORAGE);
        if (!size || amount < 1024) return Long.toString(amount);
        int power = (63 - Long.numberOfLeadingZeros(amount)) / 10;
        BigDecimal rounded =
                BigDecimal.valueOf(amount).divide(BigDecimal.valueOf(1L << (10 * power)), 1, RoundingMode.DOWN);
        return rounded.stripTrailingZeros().toPlainString() + "KMGTPE".charAt(power - 1) + "i";
    }

    /** The memory of a capacity or a usage; empty if it has none. */
    public static String memory(Document figures) {
        return figures.has("memory")
                ? amount(
                        Resources.MEMORY,
                        Quantities.bytes(figures.text("memory")).count())
                : "";
    }

    /** Only the CPU, or only the memory, of a capacity as the API writes it. */
    static Resources counter(Document capacity, String counter) {
        String text = capacity.text(counter);
        if (text.isEmpty()) return Resources.NONE;
        long amount = counter.equals(Resources.CPU)
                ? Quantities.cpu(text).millis()
                : Quantities.bytes(text).count();
        return Resources.of(Map.of(counter, amount));
    }

    /** Reads a capacity as the API writes it. */
    static Resources counters(Document capacity) {
        var counters = new HashMap<>(counter(capacity, Resources.CPU)
                .plus(counter(capacity, Resources.MEMORY))
                .asMap());
        if (capacity.has("eips")) counters.put(Resources.EIPS, capacity.number("eips"));
        capacity.get("storage")
                .fields()
                .forEach((type, size) -> counters.put(
                        Resources.STORAGE + type, Quantities.bytes(size.text()).count()));
        capacity.get("flavors")
                .fields()
                .forEach((name, count) -> counters.put(Resources.FLAVOR + name, Long.valueOf(count.text())));
        capacity.get("devices")
                .fields()
                .forEach((name, count) -> counters.put(Resources.DEVICE + name, Long.valueOf(count.text())));
        return Resources.of(counters);
    }

    /** {@code a=1,b=2}. */
    static String pairs(Document object) {
        return new TreeMap<>(object.fields())
                .entrySet().stream()
                        .map(pair -> pair.getKey() + "=" + pair.getValue().text())
                        .collect(Collectors.joining(","));
    }
}
