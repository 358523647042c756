package dev.muster.format;

import dev.muster.model.AlwaysShown;
import dev.muster.model.Endpoint;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Require;
import dev.muster.model.Run;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bodies of Orka's controller API. Replies are written with {@link Json#show}. Orka has no namespaces, so
 * everything is in the default one, and the id of a workload or an instance is its name.
 */
public final class Orka {
    private Orka() {}

    public record InstanceRequest(@Written("workload_id") String workloadId) {
        public InstanceRequest {
            Require.name("workload_id", workloadId);
        }
    }

    /** Its image and port are what runs now, even if the workload was changed through another route. */
    public record WorkloadReply(String id, String version, Definition workload) {}

    /** The environment is a list of {@code NAME=value}, without the variables that come from secrets. */
    public record Definition(
            String kind,
            String name,
            String image,
            String registry,
            @Nullable String port,
            @AlwaysShown List<String> environment,
            @AlwaysShown List<String> networks) {}

    /** An address that is not known yet is empty, and such a port is 0. */
    public record InstanceReply(
            String id,
            String name,
            @Written("workload_id") String workloadId,
            @Written("workload_name") String workloadName,
            @Written("start_time") @Nullable Instant startTime,
            boolean ready,
            InstancePhase status,
            int restarts,
            @Written("IP") String ip,
            int port,
            @Written("host_port") int hostPort) {}

    public record ErrorReply(int status, String message) {}

    /** Reads the body of {@code POST /v0/workloads}: a container workload with no replicas. */
    public static Outcome<Manifest> readWorkload(Source source) {
        var findings = new Findings();
        Node.Fields document = Trees.one(source, findings);
        Workload read = document == null ? null : OrkaDialect.workload(document, Key.DEFAULT_NAMESPACE, findings);
        if (read == null) return findings.outcome(null);
        var template = new Workload(read.metadata(), read.spec().withReplicas(0), read.status());
        return findings.outcome(new Manifest(template, findings.takeWarnings()));
    }

    /** Reads the body of {@code POST /v0/instances}, and gives the workload that it names. */
    public static Outcome<Key> readInstanceRequest(Source source) {
        return Documents.readBody(source, InstanceRequest.class, Codec.Author.FOREIGN)
                .then(request -> new Outcome.Ok<>(new Key(Key.DEFAULT_NAMESPACE, request.workloadId())));
    }

    /** Empty for a workload that runs no container, which Orka has no words for. */
    public static Optional<WorkloadReply> show(Workload workload) {
        Run run = workload.spec().run();
        if (run.container() == null) return Optional.empty();
        OrkaNotes notes = OrkaNotes.from(workload.metadata().annotations());
        String name = workload.metadata().name();
        int port = firstPort(run);
        var definition = new Definition(
                notes.kind(),
                name,
                notes.imageAsGiven(run.container().image()),
                notes.registry(),
                port == 0 ? null : String.valueOf(port),
                run.env().stream()
                        .filter(variable -> variable.secret() == null)
                        .map(variable -> variable.name() + "=" + variable.value())
                        .toList(),
                notes.networks());
        return Optional.of(new WorkloadReply(name, notes.version(), definition));
    }

    /** The workload tells the port inside the container, and is null if it is gone. */
    public static InstanceReply show(Instance instance, @Nullable Workload workload) {
        InstanceStatus status = instance.status();
        Optional<Endpoint> endpoint = status.endpoints().stream().findFirst();
        int port = Optional.ofNullable(workload)
                .flatMap(owner -> owner.version(instance.spec().version()))
                .map(version -> firstPort(version.run()))
                .orElse(0);
        return new InstanceReply(
                instance.metadata().name(),
                instance.metadata().name(),
                instance.spec().workload(),
                instance.spec().workload(),
                instance.metadata().createdAt(),
                status.ready(),
                status.phase(),
                status.restarts(),
                endpoint.map(Endpoint::host).orElse(""),
                port,
                endpoint.map(Endpoint::port).orElse(0));
    }

    /** The status is given apart, because Orka answers 400 where our own routes say 409. */
    public static ErrorReply error(int status, Problem problem) {
        return new ErrorReply(status, (problem.detail() + " " + problem.remedy()).strip());
    }

    private static int firstPort(Run run) {
        return run.ports().isEmpty()
                ? 0
                : Objects.requireNonNullElse(run.ports().get(0).port(), 0);
    }
}
