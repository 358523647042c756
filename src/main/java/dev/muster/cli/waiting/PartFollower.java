package dev.muster.cli.waiting;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Target;
import dev.muster.cli.view.ApplicationTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells, from one reading of an application to the next, which of its parts have changed. */
final class PartFollower {
    /** The parts of more applications than this could not be read as they go by. */
    private static final int MOST_FOLLOWED = 10;

    private static final String TERMINATED = "Terminated";

    private final Consumer<String> lines;

    /** What was last said of each part, by its id, in the order in which they start. */
    private final Map<Target, Map<String, String>> told = new HashMap<>();

    private final Set<Target> deleting = new LinkedHashSet<>();

    PartFollower(Consumer<String> lines) {
        this.lines = lines;
    }

    boolean follows(@Nullable Target target) {
        return told.containsKey(target);
    }

    /** Nothing is said of one that has met its goal from the start. */
    void saw(Target target, Document application, boolean met) {
        if (!follows(target) && (met || told.size() >= MOST_FOLLOWED)) return;
        var states = new LinkedHashMap<String, String>();
        for (Document part : application.list("status.parts")) {
            // A group's phase follows from its instances', and their reasons repeat their components'.
            if (part.text("kind").equals("Group")) continue;
            String reason = ApplicationTree.isComponent(part) ? part.text("reason") : "";
            states.put(part.text("id"), part.text("phase") + (reason.isEmpty() ? "" : ": " + reason));
        }
        if (application.flag("status.deleting")) deleting.add(target);
        tell(target, states, application.flag("status.deleting"));
    }

    /** One that only stopped matching a filter is not gone, so this speaks only of those that were being deleted. */
    void goneAllBut(Set<Target> present) {
        for (Target target : deleting) {
            if (!present.contains(target)) tell(target, Map.of(), true);
        }
    }

    private void tell(Target target, Map<String, String> states, boolean lastFirst) {
        Map<String, String> before = Objects.requireNonNullElse(told.put(target, states), Map.of());
        var news = new LinkedHashMap<>(states);
        news.entrySet().removeIf(state -> state.getValue().equals(before.get(state.getKey())));
        before.forEach((id, state) -> {
            if (!states.containsKey(id) && !state.startsWith(TERMINATED)) news.put(id, TERMINATED);
        });
        var ids = new ArrayList<>(news.keySet());
        if (lastFirst) Collections.reverse(ids);
        ids.forEach(id -> lines.accept(target + ": " + id + " is " + news.get(id)));
    }
}
