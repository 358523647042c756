package dev.muster.service.collector;

import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.Sample;
import dev.muster.core.cluster.HealthTracker;
import dev.muster.model.Key;
import dev.muster.model.Probe;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.provider.Polled;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls clusters, each on its own schedule and with one poll in flight, and passes on what changed. */
final class Poller {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    /** Keeps one turn of the event loop short. What is left over stays due. */
    private static final int MOST_A_TICK = 5000;

    private static final double JITTER = 0.1;
    /** A cluster that has never answered is tried again after this share of the interval, or of its age if that is more. */
    private static final int EAGERNESS = 20;
    /** The more clusters have never answered, the longer each waits, so that together they add 500 polls a second at most. */
    private static final long MILLIS_AN_EXTRA_POLL = 2;

    private final Settings.Collector settings;
    private final RunningClock clock;
    private final RandomGenerator random;
    private final Findings findings;
    private final PollMeters meters = new PollMeters();
    private final Map<Key, Watch> watches = new HashMap<>();
    /** When a watch's poll times out, or else when its next one begins. */
    private final Timetable<Watch> timetable;

    private int neverAnswered;

    private static final class Watch {
        final Ref cluster;
        final HealthTracker health;
        final long since;
        Polled link;
        boolean everAnswered;
        long regularDue;

        @Nullable
        Poll inFlight;

        @Nullable
        Room reportedRoom;

        Watch(Ref cluster, Polled link, HealthTracker health, long since) {
            this.cluster = cluster;
            this.link = link;
            this.health = health;
            this.since = since;
        }
    }

    /** Only a regular poll can be a miss. */
    private static final class Poll {
        final boolean regular;
        final int stallsBefore;

        Poll(boolean regular, int stallsBefore) {
            this.regular = regular;
            this.stallsBefore = stallsBefore;
        }
    }

    Poller(Settings.Collector settings, RunningClock clock, RandomGenerator random, Findings findings) {
        this.settings = settings;
        this.clock = clock;
        this.random = random;
        this.findings = findings;
        this.timetable = new Timetable<>(clock.tickMillis());
    }

    /** Polls through this link from now on, beginning at once. The answer to a poll through an earlier link is ignored. */
    void watch(Ref cluster, Polled link) {
        long now = clock.now();
        poll(enter(cluster, link, now), now);
    }

    /** For a cluster that another collector has polled. Thousands may come at once, so their polls are spread over an interval. */
    void adopt(Ref cluster, Polled link) {
        Watch watch = enter(cluster, link, clock.now());
        watch.regularDue += random.nextLong(settings.interval().toMillis());
        timetable.set(watch, watch.regularDue);
    }

    private Watch enter(Ref cluster, Polled link, long now) {
        Watch watch = watches.get(cluster.key());
        if (watch == null) {
            watch = new Watch(cluster, link, new HealthTracker(settings.misses()), now);
            watches.put(cluster.key(), watch);
            neverAnswered++;
        }
        watch.link = link;
        watch.regularDue = now;
        forgetReported(watch);
        return watch;
    }

    /** Stops polling until the cluster is given another link. */
    void pause(Key cluster) {
        Watch watch = watches.get(cluster);
        if (watch == null) return;
        watch.inFlight = null;
        timetable.remove(watch);
    }

    /** Stops polling, and tells the provider to forget the cluster. */
    void drop(Key cluster) {
        Watch watch = watches.get(cluster);
        release(cluster);
        if (watch != null) watch.link.forget();
    }

    /** Stops polling a cluster that is still registered. */
    void release(Key cluster) {
        pause(cluster);
        Watch watch = watches.remove(cluster);
        if (watch != null && !watch.everAnswered) neverAnswered--;
    }

    /** The cluster's next poll is reported, whatever was reported before. */
    void recheck(Key cluster) {
        Watch watch = watches.get(cluster);
        if (watch != null) forgetReported(watch);
    }

    void sample(List<Sample> samples) {
        meters.sample(samples);
        samples.add(Meter.POLLED_CLUSTERS.at(watches.size()));
    }

    void tick() {
        long now = clock.now();
        for (int i = 0; i < MOST_A_TICK; i++) {
            Watch watch = timetable.takeDue(now);
            if (watch == null) return;
            if (watch.inFlight == null) poll(watch, clock.now());
            else timedOut(watch, watch.inFlight);
        }
    }

    private void poll(Watch watch, long now) {
        var poll = new Poll(now >= watch.regularDue, clock.stalls());
        if (poll.regular) {
            watch.regularDue = now
                    + Math.round((double) settings.interval().toMillis() * random.nextDouble(1 - JITTER, 1 + JITTER));
        }
        watch.inFlight = poll;
        timetable.set(watch, now + settings.timeout().toMillis());
        long began = System.nanoTime();
        ask(watch).onComplete(result -> {
            if (watch.inFlight != poll) return;
            watch.inFlight = null;
            if (result.succeeded()) answered(watch, result.result(), began);
            else failed(watch, poll, result.cause());
        });
    }

    /** A provider's bug is our own trouble, and must not look like an outage. */
    private static Future<Probe> ask(Watch watch) {
        try {
            return watch.link.poll();
        } catch (RuntimeException bug) {
            LOG.debug("The provider of cluster {} threw", watch.cluster.key(), bug);
            return Future.succeededFuture(new Probe.Unwatchable("Its provider failed: " + bug));
        }
    }

    private void answered(Watch watch, Probe probe, long beganNanos) {
        meters.answered(probe, beganNanos);
        if (!watch.everAnswered) neverAnswered--;
        watch.everAnswered = true;
        timetable.set(watch, watch.regularDue);
        if (probe instanceof Probe.Healthy healthy && !healthy.room().equals(watch.reportedRoom)) {
            watch.reportedRoom = healthy.room();
            findings.room(watch.cluster, healthy.room());
        }
        watch.health.answered(probe).ifPresent(change -> findings.health(watch.cluster, change));
    }

    private void failed(Watch watch, Poll poll, Throwable cause) {
        meters.failed();
        long now = clock.now();
        long next = watch.regularDue;
        if (!watch.everAnswered) {
            long eager = Math.max(settings.interval().toMillis(), now - watch.since) / EAGERNESS;
            next = Math.min(next, now + Math.max(eager, neverAnswered * MILLIS_AN_EXTRA_POLL));
        }
        timetable.set(watch, next);
        if (poll.regular && poll.stallsBefore == clock.stalls()) {
            missed(watch, Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
        }
    }

    private void timedOut(Watch watch, Poll poll) {
        meters.timedOut();
        watch.inFlight = null;
        timetable.set(watch, watch.regularDue);
        if (poll.regular) missed(watch, "It did not answer within %s.".formatted(Spelling.of(settings.timeout())));
    }

    private void missed(Watch watch, String reason) {
        watch.health.missed(reason).ifPresent(change -> findings.health(watch.cluster, change));
    }

    private static void forgetReported(Watch watch) {
        watch.health.forgetReported();
        watch.reportedRoom = null;
    }
}
