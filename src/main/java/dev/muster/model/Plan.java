package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an apply would do, if every instance that it starts turned ready.
 *
 * @param items one for each document, in their order
 * @param starts the instances that would be started, counted for each workload and cluster
 * @param waiting the workloads that would then not be as wanted
 */
public record Plan(
        @AlwaysShown List<Item> items,
        List<Leftover> leftovers,
        @AlwaysShown List<Instances> starts,
        @AlwaysShown List<Instances> stops,
        @AlwaysShown List<Waiting> waiting,
        List<String> warnings) {
    public record Item(
            Kind kind,
            String namespace,
            String name,
            Applied.Result result,
            List<Difference> differences,
            List<String> warnings,
            @Nullable Problem problem) {}

    /** One field of a spec, a label or an annotation. The values are JSON; one is absent when the field is added or removed. */
    public record Difference(
            String path, @Nullable String from, @Nullable String to) {}

    public record Instances(String namespace, String workload, String cluster, String clusterNamespace, int count) {}

    public record Waiting(String namespace, String workload, WaitCode code, String reason) {}

    /** The answer to a dry run. */
    public Applied asApplied() {
        return new Applied(
                items.stream()
                        .map(item -> new Applied.Item(
                                item.kind(),
                                item.namespace(),
                                item.name(),
                                item.result(),
                                item.warnings(),
                                item.problem()))
                        .toList(),
                leftovers,
                warnings);
    }
}
