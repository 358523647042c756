package dev.muster.core.placement;

import dev.muster.model.Feature;
import dev.muster.model.Placement;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import dev.muster.model.Version;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * All that decides whether, and how well, one instance suits a cluster. Workloads of one shape share a ranking.
 *
 * @param resources all but the flavor
 * @param hostPorts the ports of its node that it needs to itself
 */
public record Shape(
        String namespace,
        RunKind runKind,
        Resources resources,
        List<String> flavors,
        List<Integer> hostPorts,
        Placement placement,
        List<Fence> fences,
        List<Feature> features) {
    public static Shape of(Workload workload, Version version, List<Fence> fences) {
        Run run = version.run();
        List<Integer> ports = run.kind() != RunKind.PROCESS || run.ports().isEmpty()
                ? List.of()
                : run.ports().stream()
                        .map(Run.Port::port)
                        .filter(Objects::nonNull)
                        .toList();
        return new Shape(
                workload.metadata().namespace(),
                run.kind(),
                version.resources().counters(),
                version.resources().flavors(),
                ports,
                workload.spec().placement(),
                fences,
                workload.status().part() == null
                        ? run.features()
                        : Stream.concat(Stream.of(Feature.SECRETS), run.features().stream())
                                .distinct()
                                .toList());
    }

    Shape fenced(List<Fence> others) {
        return new Shape(namespace, runKind, resources, flavors, hostPorts, placement, others, features);
    }

    public Shape within(Fence fence) {
        return fenced(Stream.concat(fences.stream(), Stream.of(fence)).toList());
    }

    /** What an instance may reserve: one entry for each flavor, the best first. */
    public List<Resources> alternatives() {
        if (flavors.isEmpty()) return List.of(resources);
        return flavors.stream()
                .map(flavor -> resources.plus(Resources.of(Map.of(Resources.FLAVOR + flavor, 1L))))
                .toList();
    }
}
