package dev.muster.service.site;

import dev.muster.model.Spelling;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Whether a site that has just started must still wait for its nodes. Until they are back, it could only report them lost. */
final class Warmup {
    private static final int MOST_NAMED = 5;

    private final Set<String> awaited;
    private boolean over;

    /** Takes the nodes that it had before. A site that had none waits for its first. */
    Warmup(List<String> awaited) {
        this.awaited = new TreeSet<>(awaited);
    }

    boolean isOver() {
        return over;
    }

    void saw(List<String> ready) {
        ready.forEach(awaited::remove);
        over |= awaited.isEmpty() && !ready.isEmpty();
    }

    void timeIsUp() {
        over = true;
    }

    String reason() {
        if (awaited.isEmpty()) return "It is waiting for its first node.";
        String named = awaited.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
        return "It is waiting for %s to come back: %s%s."
                .formatted(
                        Spelling.count(awaited.size(), "node"),
                        named,
                        awaited.size() > MOST_NAMED ? " and others" : "");
    }
}
