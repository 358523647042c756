package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Endpoint;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster as it really is. It knows nothing of what Muster believes. */
public final class Remote {
    public enum Link {
        UP,
        DOWN,
        CUT
    }

    public Link link = Link.UP;
    public boolean listingFails;
    public int nodes = 1;
    String identity;
    List<Feature> supports = Feature.ALL;
    public final Set<String> deadNodes = new HashSet<>();
    public Resources total = Resources.NONE;
    public Resources usedByOthers = Resources.NONE;
    public Duration startDelay = Duration.ZERO;
    public Predicate<Assignment> crashes = assignment -> false;
    Predicate<Assignment> neverReady = assignment -> false;
    /** The exit code of a job, or null while it runs on. */
    public Function<Assignment, Integer> exit = assignment -> null;

    final Map<String, Sighting> finished = new LinkedHashMap<>();
    public final Set<String> volumes = new TreeSet<>();
    final List<Assignment> started = new ArrayList<>();
    final Set<String> oldNodes = new HashSet<>();
    public final Map<String, Copy> running = new LinkedHashMap<>();
    private final Set<String> stopped = new HashSet<>();
    public int starts;

    public record Copy(Assignment assignment, Instant since) {}

    public Optional<Probe> poll() {
        if (link == Link.CUT) return Optional.empty();
        if (link == Link.DOWN) return Optional.of(new Probe.Down("Its disks are failing."));
        return Optional.of(new Probe.Healthy(room()));
    }

    public Room room() {
        int parts = Math.max(1, nodes);
        Resources share = Resources.of(total.get(Resources.CPU) / parts, total.get(Resources.MEMORY) / parts);
        List<Room.Node> hosts = nodeNames()
                .map(name -> new Room.Node(
                        name,
                        !deadNodes.contains(name),
                        share,
                        Resources.NONE,
                        oldNodes.contains(name) ? new Room.Gaps(List.of(), Feature.ALL) : Room.Gaps.NONE))
                .toList();
        return new Room(total, usedByOthers, hosts, List.of(RunKind.values()), identity, supports);
    }

    public List<Sighting> start(List<Assignment> assignments, Instant now) {
        var seen = new ArrayList<Sighting>();
        for (Assignment assignment : assignments) {
            String uid = assignment.berth().uid();
            if (deadNodes.contains(assignment.berth().node())) continue;
            if (finished.containsKey(uid)) {
                seen.add(finished.get(uid));
                continue;
            }
            if (!stopped.contains(uid) && running.putIfAbsent(uid, new Copy(assignment, now)) == null) {
                starts++;
                started.add(assignment);
                if (assignment.volume() != null) {
                    volumes.add(assignment.volume());
                    assertThat(running.values())
                            .as("instances on one volume")
                            .filteredOn(copy ->
                                    assignment.volume().equals(copy.assignment().volume()))
                            .hasSize(1);
                }
            }
            seen.add(
                    stopped.contains(uid)
                            ? Sighting.of(uid, InstancePhase.STOPPED, false)
                            : show(running.get(uid), now));
        }
        return seen;
    }

    public List<Sighting> stop(List<Berth> berths) {
        List<String> uids = berths.stream()
                .filter(berth -> !deadNodes.contains(berth.node()))
                .map(Berth::uid)
                .toList();
        stopped.addAll(uids);
        uids.forEach(running::remove);
        uids.forEach(finished::remove);
        return uids.stream()
                .map(uid -> Sighting.of(uid, InstancePhase.STOPPED, false))
                .toList();
    }

    public List<Plot> erase(Collection<Plot> plots) {
        List<Plot> unused = plots.stream()
                .filter(plot -> running.values().stream()
                        .noneMatch(copy -> plot.name().equals(copy.assignment().volume())))
                .toList();
        unused.forEach(plot -> volumes.remove(plot.name()));
        return unused;
    }

    /** Jobs end whether or not anybody is watching. */
    public void work() {
        running.entrySet().removeIf(entry -> {
            Integer code = entry.getValue().assignment().run().isJob()
                    ? exit.apply(entry.getValue().assignment())
                    : null;
            if (code != null)
                finished.put(
                        entry.getKey(),
                        new Sighting(
                                entry.getKey(),
                                code == 0 ? InstancePhase.SUCCEEDED : InstancePhase.FAILED,
                                false,
                                List.of(),
                                code,
                                0,
                                code == 0 ? 0 : 1,
                                ""));
            return code != null;
        });
    }

    public Listing list(Instant now) {
        Set<String> answered =
                nodeNames().filter(name -> !deadNodes.contains(name)).collect(Collectors.toSet());
        List<Sighting> sightings = running.values().stream()
                .filter(copy -> !deadNodes.contains(copy.assignment().berth().node()))
                .map(copy -> show(copy, now))
                .toList();
        return new Listing(
                Stream.concat(sightings.stream(), finished.values().stream()).toList(), deadNodes.isEmpty(), answered);
    }

    public Sighting show(Copy copy, Instant now) {
        String uid = copy.assignment().berth().uid();
        Duration age = Duration.between(copy.since(), now);
        if (crashes.test(copy.assignment())) {
            int count = 64 - Long.numberOfLeadingZeros(age.toSeconds() + 1);
            return new Sighting(
                    uid,
                    InstancePhase.STARTING,
                    false,
                    List.of(),
                    1,
                    count - 1,
                    count,
                    "exited with 1: no such config file");
        }
        List<Endpoint> endpoints = copy.assignment().run().ports().stream()
                .map(port -> new Endpoint(port.name(), "127.0.0.1", 20_000))
                .toList();
        return new Sighting(
                uid,
                InstancePhase.RUNNING,
                age.compareTo(startDelay) >= 0 && !neverReady.test(copy.assignment()),
                endpoints,
                null,
                0,
                0,
                "");
    }

    private Stream<String> nodeNames() {
        return IntStream.rangeClosed(1, nodes).mapToObj(number -> "node-" + number);
    }
}
