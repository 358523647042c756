package dev.muster.model;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something to keep running, as a number of instances. */
public record Workload(
        Metadata metadata, WorkloadSpec spec, @Default("{}") WorkloadStatus status) implements Resource {
    /** With this annotation set to {@code true}, a new workload that leaves out its replicas gets none. */
    public static final String TEMPLATE = "muster/template";

    public Workload {
        Require.name("metadata.namespace", metadata.namespace());
        Require.that(
                !spec.placement().neighbours().contains(metadata.name()),
                "spec.placement",
                "cannot name its own workload in with or awayFrom; use pack or spread");
    }

    @Override
    public WorkloadPhase phase() {
        return status.phase();
    }

    @Override
    public Kind kind() {
        return Kind.WORKLOAD;
    }

    @Override
    public Workload withMetadata(Metadata newMetadata) {
        return new Workload(newMetadata, spec, status);
    }

    public Workload withStatus(WorkloadStatus newStatus) {
        return new Workload(metadata, spec, newStatus);
    }

    /** How many replicas it asks for: in all, or on each cluster or node, or as the completions of a job. */
    public int wanted() {
        if (status.deleting()) return 0;
        if (spec.replicas() != null) return spec.replicas();
        return Boolean.parseBoolean(metadata.annotations().get(TEMPLATE)) ? 0 : 1;
    }

    /** How many of those should run now. Only a job has fewer. */
    public int atOnce() {
        JobStatus job = status.job();
        if (job == null) return wanted();
        int left = job.deadlineExceeded()
                ? 0
                : wanted() - job.over().get(0, wanted()).cardinality();
        return Math.min(left, Objects.requireNonNullElse(spec.jobTerms().parallelism(), left));
    }

    public @Nullable Key application() {
        return status.part() == null
                ? null
                : new Key(metadata.namespace(), status.part().application());
    }

    public Membership.Gate gate() {
        return status.part() == null ? Membership.Gate.OPEN : status.part().gate();
    }

    /** Whether it runs on each cluster or node that matches. */
    public boolean isEverywhere() {
        return spec.per() != WorkloadSpec.Per.FLEET;
    }

    /** The workloads that its placement names. */
    public List<Key> neighbours() {
        List<String> names = spec.placement().neighbours();
        return names.isEmpty()
                ? List.of()
                : names.stream()
                        .map(name -> new Key(metadata.namespace(), name))
                        .toList();
    }

    /** The secrets that any version on record names. */
    public List<Key> secrets() {
        if (status.history().isEmpty() && status.secretsRevision() == null) return List.of();
        return Stream.concat(Stream.of(spec.run()), status.history().stream().map(Version::run))
                .flatMap(run -> run.secretKeys().stream())
                .map(key -> new Key(metadata.namespace(), key.name()))
                .distinct()
                .toList();
    }

    public Version currentVersion() {
        return new Version(status.version(), spec.run(), spec.resources(), status.secretsRevision());
    }

    /** Every version that an instance still runs is on record. */
    public Optional<Version> version(int number) {
        if (number == status.version()) return Optional.of(currentVersion());
        return status.history().stream()
                .filter(version -> version.number() == number)
                .findFirst();
    }
}
