package dev.muster.scenario;

import dev.muster.core.Observation;
import dev.muster.core.Order;
import dev.muster.core.cluster.HealthTracker;
import dev.muster.core.control.Batch;
import dev.muster.core.dispatch.Atlas;
import dev.muster.core.dispatch.Call;
import dev.muster.core.dispatch.Pace;
import dev.muster.core.dispatch.Worklist;
import dev.muster.model.Berth;
import dev.muster.model.Key;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The collector and the dispatcher, with their real decisions, calling {@link Remote} clusters that answer at once. */
final class Field {
    static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

    private final Function<String, Remote> remotes;
    private final Map<Key, Watch> watches = new LinkedHashMap<>();
    private final Map<String, Duties> duties = new LinkedHashMap<>();
    private final List<Observation> news = new ArrayList<>();
    final Atlas atlas = new Atlas();
    private final String incarnation;
    private final BooleanSupplier deliveriesFail;
    private long sequence;

    private static final class Watch {
        final HealthTracker tracker = new HealthTracker(3);
        Profile profile;
        Instant due = Instant.EPOCH;
        Room room;
    }

    private record Duties(Ref cluster, Worklist worklist, Set<Plot> erasures) {}

    private final Yards yards;

    Field(Yards yards, Function<String, Remote> remotes, BooleanSupplier deliveriesFail, String incarnation) {
        this.deliveriesFail = deliveriesFail;
        this.remotes = remotes;
        this.yards = yards;
        this.incarnation = incarnation;
    }

    void deliver(Profile profile) {
        if (deliveriesFail.getAsBoolean()) {
            news.add(new Observation.ProfileFailed(profile.cluster(), profile.revision(), "The collector refused it."));
            return;
        }
        news.add(new Observation.ProfileAccepted(profile.cluster(), profile.revision()));
        Key key = profile.cluster().key();
        watches.remove(key);
        if (profile.removed() || profile.provider().equals("external")) return;
        watches.computeIfAbsent(key, name -> new Watch()).profile = profile;
    }

    void follow(Batch.FollowUps followUps, Instant now) {
        followUps.profiles().forEach(this::deliver);
        followUps.rechecks().forEach(cluster -> recheck(watches.get(cluster.key())));
        if (!followUps.afresh().isEmpty()) duties.clear();
        followUps
                .orders()
                .forEach((dispatcher, orders) -> orders.forEach(order -> {
                    if (order instanceof Order.Track track) {
                        duties.computeIfAbsent(
                                dispatcher + order.clusterUid(),
                                uid -> new Duties(
                                        track.profile().cluster(),
                                        new Worklist(Pace.every(POLL_INTERVAL)),
                                        new HashSet<>()));
                    }
                    if (order instanceof Order.Untrack) yards.leave(order.clusterUid());
                    if (order instanceof Order.Advertise advertise) atlas.take(advertise);
                    else if (order instanceof Order.Build build) yards.take(build.plan(), now);
                    else if (order instanceof Order.Erase erase)
                        duties.get(dispatcher + order.clusterUid()).erasures().add(erase.plot());
                    else duties.get(dispatcher + order.clusterUid()).worklist().take(order, now);
                }));
    }

    /** Makes the calls that are due, and gives all that there is to report. */
    List<Observation> work(Instant now) {
        watches.values().stream().filter(watch -> !watch.due.isAfter(now)).forEach(watch -> poll(watch, now));
        duties.values().forEach(each -> each.worklist().next(now).ifPresent(call -> call(each, call, now)));
        duties.values().forEach(this::erase);
        news.addAll(yards.work(now));
        List<Observation> taken = List.copyOf(news);
        news.clear();
        return taken;
    }

    private static void recheck(Watch watch) {
        watch.tracker.forgetReported();
        watch.room = null;
    }

    private void erase(Duties each) {
        Remote remote = remotes.apply(each.cluster().name());
        if (each.erasures().isEmpty() || remote.link != Remote.Link.UP) return;
        List<Plot> gone = remote.erase(each.erasures());
        gone.forEach(each.erasures()::remove);
        if (!gone.isEmpty()) news.add(new Observation.VolumesErased(each.cluster(), gone));
    }

    private void poll(Watch watch, Instant now) {
        watch.due = now.plus(POLL_INTERVAL);
        Ref cluster = watch.profile.cluster();
        Optional<Probe> probe = remotes.apply(cluster.name()).poll();
        if (probe.orElse(null) instanceof Probe.Healthy healthy
                && !healthy.room().equals(watch.room)) {
            watch.room = healthy.room();
            news.add(new Observation.RoomReported(cluster.key(), stamp(cluster), watch.room));
        }
        (probe.isPresent() ? watch.tracker.answered(probe.get()) : watch.tracker.missed("No answer."))
                .ifPresent(change -> news.add(new Observation.HealthReported(
                        cluster.key(), stamp(cluster), change.state(), change.reason())));
    }

    private void call(Duties each, Call call, Instant now) {
        Remote remote = remotes.apply(each.cluster().name());
        Worklist worklist = each.worklist();
        if (remote.link != Remote.Link.UP || (remote.listingFails && call instanceof Call.Look)) {
            worklist.failed(now);
            return;
        }
        List<Sighting> seen;
        if (call instanceof Call.Start start) seen = worklist.answered(remote.start(start.assignments(), now), now);
        else if (call instanceof Call.Stop stop) seen = worklist.answered(remote.stop(stop.berths()), now);
        else seen = worklist.listed(remote.list(now), now);
        if (call instanceof Call.Look
                && (worklist.hasStrays() || !worklist.unordered().isEmpty())) {
            List<Berth> berths = worklist.unordered().stream()
                    .map(uid -> remote.running.get(uid).assignment().berth())
                    .toList();
            var unordered = new Observation.UnorderedSeen(each.cluster(), berths, remote.deadNodes.isEmpty());
            news.add(unordered);
        }
        if (!seen.isEmpty()) news.add(new Observation.InstancesSeen(each.cluster(), seen));
    }

    private Observation.Stamp stamp(Ref cluster) {
        return new Observation.Stamp(cluster.uid(), incarnation, ++sequence);
    }
}
