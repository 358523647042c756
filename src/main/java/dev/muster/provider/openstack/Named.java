package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.provider.CloudFault;
import java.util.List;
import java.util.stream.Collectors;

/** Something in the cloud that users call by its name or its id. Names are not unique. */
record Named(String id, String name) {
    private static final int MOST_SHOWN = 12;

    static Named of(JsonNode thing) {
        return new Named(thing.path("id").asText(), thing.path("name").asText(""));
    }

    /** Throws {@link CloudFault} unless exactly one is meant. The kind is a noun, such as {@code network}. */
    static Named pick(String kind, String wanted, List<Named> all) {
        List<Named> found =
                all.stream().filter(each -> each.id.equals(wanted)).limit(1).toList();
        if (found.isEmpty())
            found = all.stream().filter(each -> each.name.equals(wanted)).toList();
        if (found.size() == 1) return found.get(0);
        throw CloudFault.invalid(
                found.isEmpty()
                        ? "The cloud has no %s %s. It has: %s.".formatted(kind, wanted, names(all))
                        : "The cloud has %d %ss named %s. Give the id of one: %s."
                                .formatted(
                                        found.size(),
                                        kind,
                                        wanted,
                                        found.stream()
                                                .limit(MOST_SHOWN)
                                                .map(Named::id)
                                                .collect(Collectors.joining(", "))));
    }

    static String names(List<Named> all) {
        if (all.isEmpty()) return "none";
        return all.stream()
                        .limit(MOST_SHOWN)
                        .map(each -> each.name.isEmpty() ? each.id : each.name)
                        .collect(Collectors.joining(", "))
                + (all.size() > MOST_SHOWN ? " and more" : "");
    }
}
