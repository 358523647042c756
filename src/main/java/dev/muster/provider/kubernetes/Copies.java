package dev.muster.provider.kubernetes;

import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.client.Mirror;
import dev.muster.provider.kubernetes.objects.JobState;
import dev.muster.provider.kubernetes.objects.Mark;
import dev.muster.provider.kubernetes.objects.Node;
import dev.muster.provider.kubernetes.objects.Parts;
import dev.muster.provider.kubernetes.objects.Pod;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Service;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;

/** The copies of one cluster's objects. Jobs and Services are watched from the first instance on that has one. */
final class Copies {
    private final String namespace;
    private final Mirror<Node> nodes;
    private final Mirror<Pod> pods;
    private final Mirror<ReplicaSet> sets;
    private final Mirror<JobState> jobs;
    private final Mirror<Service> services;

    Copies(Vertx vertx, ApiServer api, Paths paths) {
        String ours = "labelSelector=" + ApiServer.encode(Mark.ANY);
        namespace = paths.namespace();
        nodes = new Mirror<>(vertx, api, Paths.NODES, "", Node::of);
        pods = new Mirror<>(vertx, api, Paths.ALL_PODS, "fieldSelector=" + ApiServer.encode(Pod.UNFINISHED), Pod::of);
        sets = new Mirror<>(vertx, api, paths.sets(), ours, ReplicaSet::of);
        jobs = new Mirror<>(vertx, api, paths.jobs(), ours, JobState::of);
        services = new Mirror<>(vertx, api, paths.services(), ours, Service::of);
    }

    Mirror<ReplicaSet> sets() {
        return sets;
    }

    Future<Snapshot> snapshot() {
        return Future.join(nodes.follow(), pods.follow(), sets.follow()).compose(following -> {
            List<ReplicaSet> all = sets.items();
            List<Parts> parts = all.stream()
                    .filter(set -> !set.isStopped() && set.result() == null)
                    .map(ReplicaSet::parts)
                    .toList();
            Future<Optional<List<JobState>>> seenJobs =
                    read(jobs, parts.stream().anyMatch(Parts::job));
            Future<Optional<List<Service>>> seenServices = read(
                    services, parts.stream().anyMatch(one -> !one.services().isEmpty()));
            return Future.join(seenJobs, seenServices)
                    .map(read -> new Snapshot(
                            namespace,
                            nodes.items(),
                            pods.items(),
                            all,
                            seenJobs.result().orElse(null),
                            seenServices.result().orElse(null)));
        });
    }

    void drop() {
        List.of(nodes, pods, sets, jobs, services).forEach(Mirror::drop);
    }

    /** Empty when the right to it has been taken away, which must not blind Muster to the rest. */
    private static <T> Future<Optional<List<T>>> read(Mirror<T> mirror, boolean needed) {
        if (!needed) return Future.succeededFuture(Optional.of(List.of()));
        return mirror.follow()
                .map(following -> Optional.of(mirror.items()))
                .recover(Declined.meaning(Optional.empty(), Declined.FORBIDDEN));
    }
}
