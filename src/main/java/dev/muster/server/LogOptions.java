package dev.muster.server;

import ch.qos.logback.core.PropertyDefinerBase;
import java.util.List;
import java.util.Map;

/**
 * The form of the log. It comes from variables, because a log is needed before any settings are read, and agents have none.
 *
 * @param requests which get a line: {@code all}, {@code failed} or {@code none}
 */
public record LogOptions(boolean json, String requests) {
    /** Throws {@link IllegalArgumentException} for a value that is not known. */
    public static LogOptions of(Map<String, String> environment) {
        boolean json = choice(environment, "MUSTER_LOG_FORMAT", "text", List.of("text", "json"))
                .equals("json");
        return new LogOptions(
                json,
                choice(environment, "MUSTER_LOG_REQUESTS", json ? "all" : "failed", List.of("all", "failed", "none")));
    }

    private static String choice(
            Map<String, String> environment, String variable, String otherwise, List<String> known) {
        String value = environment.getOrDefault(variable, "");
        if (value.isEmpty()) return otherwise;
        if (known.contains(value)) return value;
        throw new IllegalArgumentException(
                "%s must be one of %s; was \"%s\".".formatted(variable, String.join(", ", known), value));
    }

    /** For logback.xml. */
    public static final class LinePattern extends PropertyDefinerBase {
        @Override
        public String getPropertyValue() {
            return of(System.getenv()).json()
                    ? "%jsonLine%n"
                    : "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %plainMessage%n%plainTrace";
        }
    }

    /** For logback.xml. */
    public static final class RequestLevel extends PropertyDefinerBase {
        @Override
        public String getPropertyValue() {
            return switch (of(System.getenv()).requests()) {
                case "all" -> "INFO";
                case "failed" -> "WARN";
                default -> "OFF";
            };
        }
    }
}
