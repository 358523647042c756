package dev.muster.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.model.Confidential;
import dev.muster.model.Plan;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Resource;
import dev.muster.model.Secret;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The fields that a user can set, and in which two states of a resource differ. A list counts as one value. */
public final class Differences {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final List<String> SETTABLE = List.of("metadata.labels", "metadata.annotations", "spec");

    private Differences() {}

    public static List<Plan.Difference> between(Resource before, Resource after) {
        JsonNode was = tree(before);
        JsonNode is = tree(after);
        var found = new ArrayList<Plan.Difference>();
        for (String path : SETTABLE) {
            String pointer = "/" + path.replace('.', '/');
            compare(path, was.at(pointer), is.at(pointer), found);
        }
        if (before instanceof ProviderConfig old
                && after instanceof ProviderConfig changed
                && found.stream().noneMatch(each -> each.path().startsWith("spec"))
                && !old.spec().equals(changed.spec()))
            found.add(new Plan.Difference("spec", "(secrets)", "(other secrets)"));
        if (before instanceof Secret old && after instanceof Secret changed)
            compareData(old.spec().data(), changed.spec().data(), found);
        return found;
    }

    /** It names the keys, and never a value. */
    private static void compareData(
            @Nullable Map<String, Confidential> before,
            @Nullable Map<String, Confidential> after,
            List<Plan.Difference> found) {
        if (after == null) return;
        Map<String, Confidential> was = before == null ? Map.of() : before;
        var keys = new TreeSet<>(was.keySet());
        keys.addAll(after.keySet());
        for (String key : keys) {
            if (!Objects.equals(was.get(key), after.get(key)))
                found.add(new Plan.Difference(
                        "spec.data." + key,
                        was.containsKey(key) ? "(hidden)" : null,
                        after.containsKey(key) ? "(hidden, new)" : null));
        }
    }

    private static void compare(String path, JsonNode was, JsonNode is, List<Plan.Difference> found) {
        if (was.equals(is)) return;
        if (!was.isObject() && !is.isObject()) {
            found.add(new Plan.Difference(path, text(was), text(is)));
            return;
        }
        var names = new LinkedHashSet<String>();
        was.fieldNames().forEachRemaining(names::add);
        is.fieldNames().forEachRemaining(names::add);
        names.forEach(name -> compare(path + "." + name, was.path(name), is.path(name), found));
    }

    private static @Nullable String text(JsonNode value) {
        return value.isMissingNode() ? null : value.toString();
    }

    private static JsonNode tree(Resource resource) {
        try {
            return MAPPER.readTree(Json.show(resource));
        } catch (JsonProcessingException impossible) {
            throw new IllegalStateException("Our own JSON did not parse.", impossible);
        }
    }
}
