package dev.muster.core.dispatch;

import dev.muster.core.Order;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The orders for one cluster, and the calls that make them true.
 *
 * <p>Give it orders with {@link #take}. At {@link #dueAt}, make the call that {@link #next} gives, and end it with
 * exactly one of {@link #answered}, {@link #listed} and {@link #failed}. Orders may come while a call is in flight.
 */
public final class Worklist {
    /** A cluster with no orders is listed only for strays, once in this many intervals. */
    private static final int IDLE_INTERVALS = 12;

    private final Pace pace;
    private final Map<String, Duty> duties = new LinkedHashMap<>();

    // A duty is in at most one of these. One in none is in flight, or the cluster has it and listings follow it.
    private final Set<Duty> stops = new LinkedHashSet<>();
    private final Set<Duty> starts = new LinkedHashSet<>();
    private final Set<Duty> retries = new LinkedHashSet<>();

    private record Delayed(Instant until, Duty stop) {}

    /** One whose duty is no longer delayed is dropped when its time comes. */
    private final PriorityQueue<Delayed> delayed = new PriorityQueue<>(1, Comparator.comparing(Delayed::until));

    private Set<String> unordered = Set.of();
    private boolean hasStrays;
    private boolean answering;
    private @Nullable Call inFlight;
    private List<Duty> asked = List.of();
    private Instant orderedAt = Instant.EPOCH;
    private Instant retryAt = Instant.EPOCH;
    private Instant listAt = Instant.EPOCH;
    private Duration retryPause;
    private Duration listPause;

    /** It makes no call until an {@link Order.Track} says that the cluster is answering. */
    public Worklist(Pace pace) {
        this.pace = pace;
        this.retryPause = pace.soon();
        this.listPause = pace.soon();
    }

    public void take(Order order, Instant now) {
        if (order instanceof Order.Start start) {
            put(new Duty(start.assignment().berth(), start.assignment()), now);
        } else if (order instanceof Order.Stop stop) {
            var duty = new Duty(stop.berth(), null);
            if (put(duty, now) && !stop.delay().isZero()) {
                unqueue(duty);
                duty.delayed = true;
                delayed.add(new Delayed(now.plus(stop.delay()), duty));
            }
        } else if (order instanceof Order.Leave leave) {
            unqueue(duties.remove(leave.instanceUid()));
        } else if (order instanceof Order.Echo echo) {
            Duty duty = duties.get(echo.taken().uid());
            if (duty != null) duty.echoed(echo.taken());
        } else if (order instanceof Order.WatchStrays watch) {
            hasStrays = watch.any();
        } else if (order instanceof Order.Track track) {
            if (track.answering() && !answering) resume(now);
            answering = track.answering();
        } else if (order instanceof Order.Untrack || order instanceof Order.HandOver) {
            answering = false;
            duties.values().forEach(this::unqueue);
            duties.clear();
        }
    }

    /** When {@link #next} has a call, which may be in the past. Empty while only an order or a result can bring one. */
    public Optional<Instant> dueAt() {
        if (!answering || inFlight != null) return Optional.empty();
        Instant due = retries.isEmpty() ? listAt : earlier(listAt, retryAt);
        if (!delayed.isEmpty()) due = earlier(due, delayed.element().until());
        return Optional.of(stops.isEmpty() && starts.isEmpty() ? due : earlier(due, orderedAt));
    }

    /** The call to make now, which from here on is in flight. */
    public Optional<Call> next(Instant now) {
        if (dueAt().filter(due -> !due.isAfter(now)).isEmpty()) return Optional.empty();
        if (!retries.isEmpty() && !retryAt.isAfter(now)) {
            retryPause = pace.longerThan(retryPause);
            queueRetries();
        }
        while (!delayed.isEmpty() && !delayed.element().until().isAfter(now)) {
            Duty stop = delayed.remove().stop();
            if (stop.delayed) queue(stop, now);
            stop.delayed = false;
        }
        inFlight = choose(now);
        return Optional.of(inFlight);
    }

    /** Ends a start or a stop, and gives the news. */
    public List<Sighting> answered(List<Sighting> sightings, Instant now) {
        Map<String, Sighting> shown = byUid(sightings);
        var news = new ArrayList<Sighting>();
        boolean moving = false;
        for (Duty duty : endCall()) {
            Sighting sighting = shown.get(duty.berth.uid());
            if (sighting == null) {
                retry(duty, now);
            } else if (sighting.phase().isFinal()) {
                duties.remove(duty.berth.uid());
                news.add(duty.isStop() ? asStopped(sighting) : sighting);
            } else {
                int before = news.size();
                duty.saw(sighting, news);
                moving |= news.size() > before && duty.inTransition();
            }
        }
        if (retries.isEmpty() && stops.isEmpty() && starts.isEmpty()) retryPause = pace.soon();
        if (moving) {
            listPause = pace.soon();
            listAt = earlier(listAt, now.plus(listPause));
        }
        return news;
    }

    /** Ends a look, and gives the news. */
    public List<Sighting> listed(Listing listing, Instant now) {
        endCall();
        Map<String, Sighting> shown = byUid(listing.sightings());
        var news = new ArrayList<Sighting>();
        unordered = Set.of();
        if (!duties.keySet().containsAll(shown.keySet())) {
            unordered = shown.values().stream()
                    .filter(seen -> !seen.phase().isFinal() && !duties.containsKey(seen.uid()))
                    .map(Sighting::uid)
                    .collect(Collectors.toSet());
        }
        boolean moving = false;
        for (Iterator<Duty> each = duties.values().iterator(); each.hasNext(); ) {
            Duty duty = each.next();
            Sighting sighting = shown.get(duty.berth.uid());
            if (duty.isStop()) {
                followStop(duty, sighting, news, now);
            } else if (sighting != null) {
                unqueue(duty);
                duty.saw(sighting, news);
                if (sighting.phase().isFinal()) {
                    each.remove();
                    continue;
                }
            } else if (listing.speaksFor(duty.berth)) {
                duty.missed(news);
                if (!isQueued(duty)) queue(duty, now);
            }
            moving |= duty.inTransition();
        }
        listPause = moving ? pace.longerThan(listPause) : pace.interval();
        boolean idle = duties.isEmpty() && unordered.isEmpty() && !hasStrays;
        listAt = now.plus(idle ? listPause.multipliedBy(IDLE_INTERVALS) : listPause);
        return news;
    }

    /** Ends a call whose outcome is unknown. Nothing is concluded from it. */
    public void failed(Instant now) {
        Call call = inFlight;
        List<Duty> unanswered = endCall();
        if (call instanceof Call.Look) {
            listPause = pace.longerThan(listPause);
            listAt = now.plus(listPause);
            // A cluster that cannot list may still confirm a stop.
            unanswered = duties.values().stream()
                    .filter(duty -> duty.isStop() && !isQueued(duty))
                    .toList();
        } else {
            // The rest of the queue waits too, and goes first next time, so one bad batch cannot block the others.
            Set<Duty> rest = call instanceof Call.Stop ? stops : starts;
            rest.forEach(duty -> retry(duty, now));
            rest.clear();
        }
        unanswered.forEach(duty -> retry(duty, now));
    }

    /** The uids of what ran at the last listing, though no order was about it. */
    public Set<String> unordered() {
        return unordered;
    }

    public boolean hasStrays() {
        return hasStrays;
    }

    /** That of each instance that it has an order for. */
    public Stream<String> namespaces() {
        return duties.values().stream().map(duty -> duty.berth.instance().namespace());
    }

    /** How many instances it has an order for. */
    public int size() {
        return duties.size();
    }

    private Call choose(Instant now) {
        boolean listOverdue = !listAt.plus(pace.interval()).isAfter(now);
        if (listOverdue || (stops.isEmpty() && starts.isEmpty())) return new Call.Look();
        if (!stops.isEmpty()) {
            return new Call.Stop(ask(stops).map(duty -> duty.berth).toList());
        }
        return new Call.Start(
                ask(starts).map(duty -> Objects.requireNonNull(duty.assignment)).toList());
    }

    private Stream<Duty> ask(Set<Duty> queue) {
        asked = queue.stream().limit(pace.batch()).toList();
        asked.forEach(queue::remove);
        return asked.stream();
    }

    /** The duties of the call that no later order has replaced. */
    private List<Duty> endCall() {
        if (inFlight == null) throw new IllegalStateException("No call is in flight.");
        List<Duty> current = asked.isEmpty()
                ? asked
                : asked.stream()
                        .filter(duty -> duty.equals(duties.get(duty.berth.uid())))
                        .toList();
        inFlight = null;
        asked = List.of();
        return current;
    }

    /** Only the answer to a stop confirms it: that answer also promises that a late start will be refused. */
    private void followStop(Duty duty, @Nullable Sighting sighting, List<Sighting> news, Instant now) {
        if (isQueued(duty)) return;
        if (sighting != null && sighting.phase() == InstancePhase.STOPPING) duty.saw(sighting, news);
        else queue(duty, now);
    }

    /** Returns whether the order is new. */
    private boolean put(Duty duty, Instant now) {
        Duty earlier = duties.get(duty.berth.uid());
        if (earlier != null && earlier.sameOrderAs(duty)) return false;
        if (duties.isEmpty()) listAt = now.plus(pace.interval());
        unqueue(earlier);
        duties.put(duty.berth.uid(), duty);
        queue(duty, now);
        return true;
    }

    private void resume(Instant now) {
        duties.values().forEach(Duty::forgetReported);
        queueRetries();
        retryPause = pace.soon();
        listPause = pace.soon();
        listAt = duties.isEmpty() ? now.plus(pace.interval()) : now;
    }

    private void queue(Duty duty, Instant now) {
        if (stops.isEmpty() && starts.isEmpty()) orderedAt = now;
        (duty.isStop() ? stops : starts).add(duty);
    }

    private void queueRetries() {
        retries.forEach(duty -> queue(duty, retryAt));
        retries.clear();
    }

    private void retry(Duty duty, Instant now) {
        // A round that fell due during this call starts over, so that what else is queued gets its turn.
        if (retries.isEmpty() || !retryAt.isAfter(now)) retryAt = now.plus(retryPause);
        retries.add(duty);
    }

    private boolean isQueued(Duty duty) {
        return duty.delayed || stops.contains(duty) || starts.contains(duty) || retries.contains(duty);
    }

    private void unqueue(@Nullable Duty duty) {
        if (duty != null) duty.delayed = false;
        stops.remove(duty);
        starts.remove(duty);
        retries.remove(duty);
    }

    private static Sighting asStopped(Sighting last) {
        return new Sighting(
                last.uid(),
                InstancePhase.STOPPED,
                false,
                List.of(),
                last.exitCode(),
                last.restarts(),
                last.crashes(),
                last.message());
    }

    private static Map<String, Sighting> byUid(List<Sighting> sightings) {
        var byUid = new HashMap<String, Sighting>(sightings.size() * 2);
        sightings.forEach(sighting -> byUid.put(sighting.uid(), sighting));
        return byUid;
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }
}
