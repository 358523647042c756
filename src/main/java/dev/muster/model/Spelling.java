package dev.muster.model;

import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/** How values are written in documents and messages. */
public final class Spelling {
    private static final ClassValue<String[]> CONSTANTS = new ClassValue<>() {
        @Override
        protected String[] computeValue(Class<?> type) {
            return Arrays.stream(type.getEnumConstants())
                    .map(constant -> spell((Enum<?>) constant))
                    .toArray(String[]::new);
        }
    };

    private Spelling() {}

    @SuppressWarnings("EnumOrdinal") // The table is made from the same constants, in this run.
    public static String of(Enum<?> constant) {
        return CONSTANTS.get(constant.getDeclaringClass())[constant.ordinal()];
    }

    private static String spell(Enum<?> constant) {
        var text = new StringBuilder();
        boolean upper = constant.getDeclaringClass().isAnnotationPresent(Capitalized.class);
        for (int i = 0; i < constant.name().length(); i++) {
            char letter = constant.name().charAt(i);
            if (letter != '_') text.append(upper ? letter : Character.toLowerCase(letter));
            upper = letter == '_';
        }
        return text.toString();
    }

    /** As in Kubernetes, to the millisecond: {@code 1m30s}, {@code 200ms}. */
    public static String of(Duration duration) {
        var text = new StringBuilder();
        if (duration.toHours() > 0) text.append(duration.toHours()).append('h');
        if (duration.toMinutesPart() > 0) text.append(duration.toMinutesPart()).append('m');
        if (duration.toSecondsPart() > 0) text.append(duration.toSecondsPart()).append('s');
        if (duration.toMillisPart() > 0) text.append(duration.toMillisPart()).append("ms");
        return text.isEmpty() ? "0s" : text.toString();
    }

    /** {@code 1 cluster}, {@code 2 clusters}. */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** The nearest text that is a valid part of a host's name. */
    public static String hostName(String text, int longest) {
        String plain =
                text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceFirst("^-", "");
        String cut = plain.substring(0, Math.min(plain.length(), longest)).replaceFirst("-$", "");
        return cut.isEmpty() ? "x" : cut;
    }
}
