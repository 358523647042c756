package dev.muster.core.placement;

import dev.muster.model.Resources;
import dev.muster.model.RunKind;
import dev.muster.model.Where;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;

/** All that decides whether, and how well, one instance suits a cluster. Workloads of one shape share a ranking. */
public record Shape(String namespace, RunKind runKind, Resources resources, Where where) {
    public static Shape of(Workload workload) {
        WorkloadSpec spec = workload.spec();
        return new Shape(
                workload.metadata().namespace(),
                spec.run().kind(),
                spec.resources().counters(),
                spec.placement().where());
    }
}
