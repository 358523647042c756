package dev.muster.agent;

import dev.muster.agent.disk.DataFolder;
import dev.muster.agent.disk.Epochs;
import dev.muster.agent.disk.InstanceFolder;
import dev.muster.agent.disk.StoppedUids;
import dev.muster.agent.disk.VolumeStore;
import dev.muster.agent.process.ProcessId;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.InstancePhase;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Problem;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.RunKind;
import dev.muster.model.SecretKey;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.IssuedMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The instances of this host, and the rules for starting and stopping them. It lives on the work thread. */
final class Instances {
    private static final Logger LOG = LoggerFactory.getLogger(Instances.class);

    private final Supervisor.Shared shared;
    private final DataFolder data;
    private final Runnable sweep;
    private final StoppedUids stopped;
    private final Epochs epochs;
    private final Map<String, Supervisor> byUid = new LinkedHashMap<>();

    /** The sweep is asked for when an instance's files are ready to be deleted. */
    Instances(Supervisor.Shared shared, DataFolder data, Runnable sweep) throws IOException {
        this.shared = shared;
        this.data = data;
        this.sweep = sweep;
        this.stopped = data.stoppedUids();
        this.epochs = data.epochs();
    }

    /** Carries on with all that an earlier agent was given, and with the stops that it had begun. */
    void resume() throws IOException {
        for (InstanceFolder.Duty duty : data.duties()) {
            Supervisor supervisor = supervise(duty);
            if (stopped.contains(duty.uid())) stop(supervisor);
        }
        sweep.run();
    }

    List<Sighting> start(Authority authority, List<Assignment> assignments, Addresses host) throws IOException {
        epochs.admit(authority);
        var sightings = new ArrayList<Sighting>();
        for (Assignment assignment : assignments) {
            sightings.add(start(new InstanceFolder.Duty(authority.installation(), assignment), host));
        }
        return sightings;
    }

    private Sighting start(InstanceFolder.Duty duty, Addresses host) throws IOException {
        Supervisor present = byUid.get(duty.uid());
        if (present != null) {
            return present.duty().installation().equals(duty.installation())
                    ? present.sighting(host)
                    : failed(duty, "Another installation of Muster has an instance with this uid on the node.");
        }
        if (stopped.contains(duty.uid())) return Sighting.of(duty.uid(), InstancePhase.STOPPED, false);
        Optional<String> refusal = refusal(duty.assignment());
        if (refusal.isPresent()) return failed(duty, refusal.get());
        // Both become parts of paths.
        Require.name("installation", duty.installation());
        Require.name("namespace", duty.assignment().berth().instance().namespace());
        data.instance(duty.uid()).assign(duty);
        return supervise(duty).sighting(host);
    }

    private Optional<String> refusal(Assignment assignment) {
        String node = shared.options().node();
        RunKind kind = assignment.run().kind();
        if (kind == RunKind.VM) return Optional.of("Node %s runs no virtual machines.".formatted(node));
        if (kind == RunKind.CONTAINER && !shared.engines().oneWorks())
            return Optional.of("Node %s runs processes only (%s). Give it podman or docker, or cordon it."
                    .formatted(node, shared.engines().trouble()));
        for (SecretKey key : assignment.run().secretKeys()) {
            if (!assignment.secrets().containsKey(key.path()))
                return Optional.of("It came without the value of secret %s.".formatted(key.path()));
        }
        int most = shared.options().limits().instances();
        if (unfinished().count() < most) return Optional.empty();
        return Optional.of(
                "Node %s has reached its limit of instances, %d. Give the workload resources, so that it is placed where it fits, or raise the agent's --max-instances."
                        .formatted(node, most));
    }

    List<Sighting> stop(Authority authority, List<Berth> berths, Addresses host) throws IOException {
        epochs.admit(authority);
        berths.forEach(berth -> Require.name("uid", berth.uid()));
        List<String> uids = berths.stream()
                .map(Berth::uid)
                .filter(uid -> !byUid.containsKey(uid) || find(authority, uid).isPresent())
                .toList();
        try {
            stopped.addAll(uids);
        } finally {
            // Even when the disk is full, since the instance may be what filled it. The stop is confirmed only later.
            uids.forEach(uid -> find(authority, uid).ifPresent(this::stop));
        }
        return berths.stream()
                .map(berth -> find(authority, berth.uid())
                        .map(supervisor -> supervisor.sighting(host))
                        .orElseGet(() -> Sighting.of(berth.uid(), InstancePhase.STOPPED, false)))
                .toList();
    }

    List<Sighting> list(Authority authority, Addresses host) {
        return of(authority).map(supervisor -> supervisor.sighting(host)).toList();
    }

    List<Berth> berths(Authority authority) {
        return of(authority)
                .map(supervisor -> supervisor.duty().assignment().berth())
                .toList();
    }

    Outcome<String> logs(Berth berth, int lines) throws IOException {
        Optional<InstanceFolder> folder = data.find(berth.uid());
        if (folder.isPresent()) return new Outcome.Ok<>(folder.get().log().tail(lines));
        return new Outcome.Refused<>(new Problem(
                ErrorCode.NOT_FOUND,
                "Node %s has no logs of instance %s."
                        .formatted(shared.options().node(), berth.instance().key()),
                "Logs are kept while an instance runs, and for the latest ones that stopped."));
    }

    /** Gives those of which nothing is left. One that an instance has, or waits for, is not touched. */
    List<Plot> erase(Authority authority, List<Plot> plots) throws IOException {
        epochs.admit(authority);
        Set<VolumeStore.Id> used = unfinished()
                .flatMap(supervisor -> supervisor.duty().volume().stream())
                .collect(Collectors.toSet());
        var gone = new ArrayList<Plot>();
        for (Plot plot : plots) {
            var id = new VolumeStore.Id(authority.installation(), plot.key());
            if (!used.contains(id) && shared.volumes().erase(id)) gone.add(plot);
        }
        return gone;
    }

    boolean publish(Authority authority, NetworkMap map) throws IOException {
        epochs.admit(authority);
        shared.maps().take(new IssuedMap(authority, map));
        return true;
    }

    boolean isEmpty() {
        return byUid.isEmpty();
    }

    List<ProcessId> workers() {
        return byUid.values().stream()
                .flatMap(supervisor -> supervisor.worker().stream())
                .toList();
    }

    /** Of those that are running, by uid. */
    Map<String, ProcessId> workersOf(List<Berth> berths) {
        var workers = new LinkedHashMap<String, ProcessId>();
        for (Berth berth : berths) {
            Optional.ofNullable(byUid.get(berth.uid()))
                    .filter(Supervisor::isRunning)
                    .flatMap(Supervisor::worker)
                    .ifPresent(worker -> workers.put(berth.uid(), worker));
        }
        return workers;
    }

    /** Ends every run but keeps the assignments, so that the next agent runs them again. */
    CompletableFuture<Void> suspend() {
        var gone = new ArrayList<CompletableFuture<Void>>();
        for (Supervisor supervisor : byUid.values()) {
            var one = new CompletableFuture<Void>();
            gone.add(one);
            supervisor.stop(() -> one.complete(null));
        }
        return CompletableFuture.allOf(gone.toArray(CompletableFuture[]::new));
    }

    private Stream<Supervisor> of(Authority authority) {
        epochs.admit(authority);
        return byUid.values().stream()
                .filter(supervisor -> supervisor.duty().installation().equals(authority.installation()));
    }

    private Stream<Supervisor> unfinished() {
        return byUid.values().stream().filter(supervisor -> !supervisor.isFinished());
    }

    private Optional<Supervisor> find(Authority authority, String uid) {
        return Optional.ofNullable(byUid.get(uid))
                .filter(supervisor -> supervisor.duty().installation().equals(authority.installation()));
    }

    private Supervisor supervise(InstanceFolder.Duty duty) {
        var supervisor = new Supervisor(shared, duty, data.instance(duty.uid()));
        byUid.put(duty.uid(), supervisor);
        supervisor.start();
        return supervisor;
    }

    private void stop(Supervisor supervisor) {
        if (!supervisor.isStopping()) supervisor.stop(() -> forget(supervisor));
    }

    private void forget(Supervisor supervisor) {
        InstanceFolder.Duty duty = supervisor.duty();
        Ref instance = duty.assignment().berth().instance();
        supervisor.furnishings().clear();
        byUid.remove(instance.uid());
        shared.volumes().release(duty);
        shared.ports().release(instance);
        LOG.info("Stopped instance {}", instance.key());
        try {
            data.retire(data.instance(instance.uid()));
            if (unfinished()
                    .noneMatch(other -> other.duty()
                            .assignment()
                            .berth()
                            .instance()
                            .namespace()
                            .equals(instance.namespace())))
                shared.maps().withdraw(duty.installation(), instance.namespace());
        } catch (IOException stuck) {
            LOG.warn("Cannot put away the files of instance {}: {}", instance.key(), stuck.toString());
        }
        sweep.run();
    }

    private static Sighting failed(InstanceFolder.Duty duty, String reason) {
        return new Sighting(duty.uid(), InstancePhase.FAILED, false, List.of(), null, 0, 0, reason);
    }
}
