package dev.muster.core;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;

/** The order in which the documents of one apply are put. */
public final class ApplyOrder {
    private static final int DEEPEST = 32;

    private ApplyOrder() {}

    /**
     * Positions in the list, stage by stage: by kind; then a workload after those that it must be near; then the higher
     * priority first.
     */
    public static List<List<Integer>> stages(List<Resource> resources) {
        var depths = new HashMap<Key, Integer>();
        List<Workload> following = resources.stream()
                .filter(Workload.class::isInstance)
                .map(Workload.class::cast)
                .filter(workload -> !workload.neighbours().isEmpty())
                .toList();
        // Workloads that name each other deepen in every pass, and end up last.
        for (int pass = 0; pass < Math.min(DEEPEST, following.size()); pass++) {
            for (Workload workload : following) {
                depths.put(
                        workload.key(),
                        1
                                + workload.neighbours().stream()
                                        .mapToInt(named -> depths.getOrDefault(named, 0))
                                        .max()
                                        .orElseThrow());
            }
        }
        var stages = new TreeMap<Stage, List<Integer>>(
                Comparator.comparing(Stage::kind).thenComparingInt(Stage::depth));
        for (int position = 0; position < resources.size(); position++) {
            Resource resource = resources.get(position);
            int depth = resource instanceof Workload ? depths.getOrDefault(resource.key(), 0) : 0;
            stages.computeIfAbsent(new Stage(resource.kind(), depth), stage -> new ArrayList<>())
                    .add(position);
        }
        stages.values()
                .forEach(stage -> stage.sort(
                        Comparator.comparingLong(position -> resources.get(position) instanceof Workload workload
                                ? -(long) workload.spec().priority()
                                : 0)));
        return List.copyOf(stages.values());
    }

    private record Stage(Kind kind, int depth) {}
}
