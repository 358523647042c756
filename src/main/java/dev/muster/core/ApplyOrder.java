package dev.muster.core;

import dev.muster.model.Group;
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
    private static final int DEEPEST = 128;

    private ApplyOrder() {}

    /**
     * Positions in the list, stage by stage: by kind; then a workload after those that it must be near, and a group after those that it holds; then the higher
     * priority first.
     */
    public static List<List<Integer>> stages(List<Resource> resources) {
        var depths = new HashMap<Named, Integer>();
        List<Resource> following = resources.stream()
                .filter(resource -> !before(resource).isEmpty())
                .toList();
        // Those that name each other deepen in every pass, and end up last.
        for (int pass = 0; pass < Math.min(DEEPEST, following.size()); pass++) {
            for (Resource resource : following) {
                depths.put(
                        new Named(resource.kind(), resource.key()),
                        1
                                + before(resource).stream()
                                        .mapToInt(key -> depths.getOrDefault(new Named(resource.kind(), key), 0))
                                        .max()
                                        .orElseThrow());
            }
        }
        var stages = new TreeMap<Stage, List<Integer>>(
                Comparator.comparing(Stage::kind).thenComparingInt(Stage::depth));
        for (int position = 0; position < resources.size(); position++) {
            Resource resource = resources.get(position);
            int depth = depths.isEmpty() ? 0 : depths.getOrDefault(new Named(resource.kind(), resource.key()), 0);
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

    /** Those of its own kind that it names. */
    private static List<Key> before(Resource resource) {
        if (resource instanceof Group group)
            return group.spec().groups().stream()
                    .map(name -> new Key(group.metadata().namespace(), name))
                    .toList();
        return resource instanceof Workload workload ? workload.neighbours() : List.of();
    }

    private record Named(Kind kind, Key key) {}

    private record Stage(Kind kind, int depth) {}
}
