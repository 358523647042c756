package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** Reads an object's {@code status.conditions}. */
final class Conditions {
    private Conditions() {}

    static boolean has(JsonNode object, String type, String status) {
        return message(object, type, status) != null;
    }

    /** Null unless it has that condition with that status. */
    static @Nullable String message(JsonNode object, String type, String status) {
        for (JsonNode condition : object.at("/status/conditions")) {
            if (condition.path("type").asText().equals(type)
                    && condition.path("status").asText().equals(status))
                return condition.path("message").asText(condition.path("reason").asText());
        }
        return null;
    }
}
