package dev.muster.simulation;

import dev.muster.core.Observation;
import dev.muster.core.Order;
import dev.muster.core.dispatch.Call;
import dev.muster.core.dispatch.Pace;
import dev.muster.core.dispatch.Worklist;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.Plot;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import dev.muster.scenario.Remote;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** One life of a dispatcher, which makes the calls that each cluster's real {@link Worklist} asks for. */
final class Dispatcher {
    private static final Pace PACE = new Pace(Duration.ofMillis(500), Duration.ofSeconds(5), 4);
    private static final int TIMEOUT_MILLIS = 3000;

    final String name;
    final Life life;
    final Uplink uplink;
    private final Simulation world;
    private final Timeline time;
    private final Map<String, Lane> lanes = new LinkedHashMap<>();
    private long epoch;
    private long sequence;

    private static final class Lane {
        final Worklist worklist = new Worklist(PACE);
        final Ref cluster;
        Instant alarm;

        Lane(Ref cluster) {
            this.cluster = cluster;
        }
    }

    Dispatcher(Simulation world, String name) {
        this.world = world;
        this.name = name;
        time = world.time;
        life = new Life(time);
        uplink = new Uplink(world, life, name);
    }

    boolean isReachable() {
        return !life.isOver() && !uplink.isCut();
    }

    /** Returns whether the message is the one that it expects. */
    boolean take(long senderEpoch, long number, List<Order> orders) {
        if (senderEpoch < epoch || (number > 0 && (senderEpoch != epoch || number != sequence + 1))) return false;
        if (number == 0) lanes.clear();
        epoch = senderEpoch;
        sequence = number;
        orders.forEach(this::follow);
        lanes.values().forEach(this::plan);
        return true;
    }

    private void follow(Order order) {
        if (order instanceof Order.Advertise) return;
        if (order instanceof Order.Track track)
            lanes.computeIfAbsent(
                    order.clusterUid(), uid -> new Lane(track.profile().cluster()));
        Lane lane = Objects.requireNonNull(lanes.get(order.clusterUid()), () -> "Its cluster is not tracked: " + order);
        if (order instanceof Order.Erase erase) life.after(1, () -> erase(lane, erase.plot()));
        else lane.worklist.take(order, time.now());
        if (order instanceof Order.Untrack || order instanceof Order.HandOver) lanes.remove(order.clusterUid());
    }

    private void plan(Lane lane) {
        Instant due = lane.worklist.dueAt().orElse(null);
        if (due == null || (lane.alarm != null && !lane.alarm.isAfter(due))) return;
        lane.alarm = due;
        life.after(Math.max(0, due.toEpochMilli() - time.now().toEpochMilli()), () -> {
            if (!due.equals(lane.alarm) || !isCurrent(lane)) return;
            lane.alarm = null;
            lane.worklist.next(time.now()).ifPresentOrElse(call -> make(lane, call), () -> plan(lane));
        });
    }

    private void make(Lane lane, Call call) {
        Worklist worklist = lane.worklist;
        Consumer<List<Sighting>> answered = sightings -> report(lane, worklist.answered(sightings, time.now()));
        Runnable failed = () -> worklist.failed(time.now());
        if (call instanceof Call.Start start) {
            List<Berth> berths =
                    start.assignments().stream().map(Assignment::berth).toList();
            call(
                    lane,
                    remote -> noted(lane, "start", berths, world.wiring.start(remote, start.assignments(), time.now())),
                    answered,
                    failed);
        } else if (call instanceof Call.Stop stop) {
            call(
                    lane,
                    remote -> noted(lane, "stop", stop.berths(), world.wiring.stop(remote, stop.berths())),
                    answered,
                    failed);
        } else {
            call(
                    lane,
                    remote -> remote.listingFails ? null : remote.list(time.now()),
                    listing -> listed(lane, listing),
                    failed);
        }
    }

    private void listed(Lane lane, Listing listing) {
        report(lane, lane.worklist.listed(listing, time.now()));
        Set<String> unordered = lane.worklist.unordered();
        if (unordered.isEmpty() && !lane.worklist.hasStrays()) return;
        List<Berth> berths = world.sites.remote(lane.cluster.name()).running.values().stream()
                .map(copy -> copy.assignment().berth())
                .filter(berth -> unordered.contains(berth.uid()))
                .toList();
        uplink.report(
                "strays " + lane.cluster.uid(),
                new Observation.UnorderedSeen(
                        lane.cluster, berths, listing.whole() && berths.size() == unordered.size()));
    }

    private void erase(Lane lane, Plot plot) {
        Runnable again = () -> life.after(5000, () -> erase(lane, plot));
        if (!isCurrent(lane)) return;
        call(
                lane,
                remote -> world.wiring.erase(remote, List.of(plot)),
                gone -> {
                    if (gone.isEmpty()) again.run();
                    else uplink.report("volume " + plot.name(), new Observation.VolumesErased(lane.cluster, gone));
                },
                again);
    }

    /** A request that is under way takes effect whatever becomes of its caller. No answer is an error from the cluster. */
    private <T> void call(Lane lane, Function<Remote, T> request, Consumer<T> onAnswer, Runnable onFailure) {
        String cluster = lane.cluster.name();
        Faults faults = world.faults;
        if (faults.strikes(Fault.CRASH_BEFORE_CALL, cluster)) {
            world.crash(this);
            return;
        }
        boolean lost = faults.strikes(Fault.CALL_LOST, cluster);
        boolean late = !lost && faults.strikes(Fault.CALL_ARRIVES_LATE, cluster);
        if (lost || late) end(lane, TIMEOUT_MILLIS, onFailure);
        if (lost) return;
        time.after(late ? time.between(TIMEOUT_MILLIS, 40_000) : time.between(5, 100), () -> {
            Remote remote = world.sites.remote(cluster);
            T answer = remote.link == Remote.Link.UP ? request.apply(remote) : null;
            if (late || life.isOver()) return;
            if (faults.strikes(Fault.CRASH_AFTER_CALL, cluster)) world.crash(this);
            else if (answer == null || faults.strikes(Fault.ANSWER_LOST, cluster)) end(lane, TIMEOUT_MILLIS, onFailure);
            else end(lane, time.between(5, 100), () -> onAnswer.accept(answer));
        });
    }

    private void end(Lane lane, long delayMillis, Runnable outcome) {
        life.after(delayMillis, () -> {
            if (!isCurrent(lane)) return;
            outcome.run();
            plan(lane);
        });
    }

    private List<Sighting> noted(Lane lane, String verb, List<Berth> berths, List<Sighting> answer) {
        time.note(
                "cluster " + lane.cluster.name(),
                () -> "%s %s: %s"
                        .formatted(
                                verb,
                                berths.stream()
                                        .map(berth -> berth.instance().name())
                                        .toList(),
                                answer.stream().map(Sighting::phase).toList()));
        return answer;
    }

    private void report(Lane lane, List<Sighting> news) {
        news.forEach(sighting ->
                uplink.report(sighting.uid(), new Observation.InstancesSeen(lane.cluster, List.of(sighting))));
    }

    private boolean isCurrent(Lane lane) {
        return lanes.get(lane.cluster.uid()) == lane;
    }
}
