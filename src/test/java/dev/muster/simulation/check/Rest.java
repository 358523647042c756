package dev.muster.simulation.check;

import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.PartPhase;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import dev.muster.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What must come true once faults have stopped. Each method gives the first thing that is not so yet. */
public final class Rest {
    private final Facts facts;
    private final Set<String> everUnregistered;

    Rest(Facts facts, Set<String> everUnregistered) {
        this.facts = facts;
        this.everUnregistered = everUnregistered;
    }

    /** With no help from anybody, what is stored agrees with what is really so. */
    public Optional<Violation> staleView() {
        var faults = new ArrayList<String>();
        List<Facts.Site> sites = facts.sites();
        for (Cluster cluster : facts.stored(Cluster.class)) {
            Facts.Site site = sites.stream()
                    .filter(each -> each.name().equals(cluster.metadata().name()))
                    .findFirst()
                    .orElseThrow();
            ClusterStatus status = cluster.status();
            if (status.health().state() != Health.State.READY)
                faults.add(site.name() + " is well, and stored as "
                        + status.health().state());
            if (!site.room().equals(status.room()))
                faults.add("the stored room of " + site.name() + " is not its real one");
            long reserved = 0;
            for (Instance instance : facts.stored(Instance.class)) {
                if (!instance.spec().clusterUid().equals(cluster.uid())) continue;
                reserved += Placements.reserved(instance);
                boolean serves =
                        site.running().stream().anyMatch(copy -> copy.uid().equals(instance.uid()) && copy.ready());
                boolean atRest = switch (instance.status().phase()) {
                    case HELD, STOPPED, SUCCEEDED, FAILED -> !serves;
                    case RUNNING ->
                        serves
                                && instance.status().passing()
                                && !instance.status().outOfContact();
                    default -> false;
                };
                if (!atRest)
                    faults.add("%s %s on %s, and is stored as %s%s"
                            .formatted(
                                    instance.key(),
                                    serves ? "serves" : "does not serve",
                                    site.name(),
                                    instance.status().phase(),
                                    instance.status().passing() ? "" : ", not ready"));
            }
            if (status.allocated().get(Resources.CPU) != reserved)
                faults.add("%s shows %s allocated, and its instances hold %d millicores"
                        .formatted(site.name(), status.allocated(), reserved));
        }
        return first(Violation.Rule.STALE_VIEW, faults);
    }

    /** Just what the users want really runs, in the version that they want. */
    public Optional<Violation> shortfall() {
        var faults = new ArrayList<String>();
        List<Facts.Site> sites = facts.sites();
        List<Facts.Copy> running =
                sites.stream().flatMap(site -> site.running().stream()).toList();
        int accounted = 0;
        for (Workload workload : facts.stored(Workload.class)) {
            WorkloadSpec spec = workload.spec();
            int places = switch (spec.per()) {
                case FLEET -> 1;
                case CLUSTER -> sites.size();
                case NODE ->
                    sites.stream().mapToInt(site -> site.room().nodes().size()).sum();
            };
            boolean job = spec.run().restart() != Run.Restart.ALWAYS;
            int wanted = job ? 0 : places * spec.replicas();
            long serving = running.stream()
                    .filter(copy -> copy.ready()
                            && copy.assignment()
                                    .workload()
                                    .equals(workload.metadata().name())
                            && copy.assignment()
                                    .run()
                                    .process()
                                    .equals(spec.run().process()))
                    .count();
            accounted += wanted;
            boolean done = job ? workload.phase() == WorkloadPhase.SUCCEEDED : workload.phase() == WorkloadPhase.READY;
            if (serving != wanted || !done)
                faults.add("%s has %d of %d serving, and is %s. %s"
                        .formatted(
                                workload.key(),
                                serving,
                                wanted,
                                workload.phase(),
                                workload.status().reason()));
        }
        if (running.size() != accounted)
            faults.add("%d instances run, and %d are wanted".formatted(running.size(), accounted));
        for (Application application : facts.stored(Application.class)) {
            if (application.phase() != PartPhase.ACTIVE || application.status().updating())
                faults.add("%s is %s, or still updating. %s"
                        .formatted(
                                application.key(),
                                application.phase(),
                                application.status().reason()));
        }
        for (Cluster cluster : facts.stored(Cluster.class)) {
            if (cluster.status().homeScheduler() == null
                    || !cluster.status().strays().isEmpty())
                faults.add(cluster.key() + " is detached, or lists strays");
        }
        return first(Violation.Rule.NOT_CONVERGED, faults).or(this::staleView);
    }

    /** Takes the version of the facts from when the fleet had converged. */
    public Optional<Violation> restlessness(long version) {
        return first(
                Violation.Rule.RESTLESS,
                facts.version() == version ? List.of() : List.of("something was written or started at rest"));
    }

    /** The users have deleted all but the clusters. Data may stay on a cluster that was once unregistered, as they were told. */
    public Optional<Violation> leak() {
        var faults = new ArrayList<String>();
        for (Resource resource : facts.stored(Resource.class)) {
            if (resource.kind() != Kind.CLUSTER
                    && resource.kind() != Kind.SCHEDULER
                    && resource.kind() != Kind.NAMESPACE)
                faults.add(resource.kind() + " " + resource.key() + " is still stored");
        }
        for (Facts.Site site : facts.sites()) {
            site.running().forEach(copy -> faults.add(copy.name() + " still runs on " + site.name()));
            if (!everUnregistered.contains(site.name()))
                site.volumes().forEach(volume -> faults.add("the data of " + volume + " are still on " + site.name()));
        }
        return first(Violation.Rule.LEAKED, faults).or(this::staleView);
    }

    private static Optional<Violation> first(Violation.Rule rule, List<String> faults) {
        return faults.stream().findFirst().map(fault -> new Violation(rule, fault));
    }
}
