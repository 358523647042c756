package dev.muster.service.dispatcher;

import dev.muster.bus.meter.Counts;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.Sample;
import dev.muster.core.dispatch.Call;
import dev.muster.core.dispatch.Worklist;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Makes the calls that are due: one at a time for each cluster, each within a time limit, and a bounded number overall.
 * Clusters whose last call failed share a quarter of that number, so those that hang cannot crowd out the others.
 */
final class Switchboard {
    private static final int MOST_CALLS_IN_A_TURN = 256;

    private enum Result {
        ANSWERED,
        FAILED
    }

    private record Flight(Lane lane, Instant deadline, boolean suspect, long number) {}

    private final Duration timeout;
    private final int mostCalls;
    private final Supplier<Authority> authority;
    private final Function<String, Optional<Lane>> lanes;
    private final Outbox outbox;
    private final StrayWatch strays;
    private final Alarm alarm;
    private final FailureLog failures = new FailureLog();
    private final Counts<Result> results = new Counts<>(Result.class);
    private final Agenda sound = new Agenda();
    private final Agenda suspect = new Agenda();

    // By cluster uid. All calls have the same limit, so the first is the next to run out.
    private final Map<String, Flight> flights = new LinkedHashMap<>();
    private int suspectFlights;
    private long callsMade;

    Switchboard(
            Vertx vertx,
            Duration timeout,
            int mostCalls,
            Supplier<Authority> authority,
            Function<String, Optional<Lane>> lanes,
            Outbox outbox) {
        this.timeout = timeout;
        this.mostCalls = mostCalls;
        this.authority = authority;
        this.lanes = lanes;
        this.outbox = outbox;
        this.strays = new StrayWatch(vertx.eventBus(), timeout);
        this.alarm = new Alarm(vertx, this::turn);
    }

    Instant now() {
        return alarm.now();
    }

    /** Call it whenever the lane's worklist may have changed. */
    void plan(Lane lane) {
        Optional<Instant> due = flights.containsKey(lane.cluster().uid()) ? Optional.empty() : lane.worklist.dueAt();
        Agenda agenda = lane.suspect ? suspect : sound;
        (lane.suspect ? sound : suspect).remove(lane);
        if (due.isPresent()) agenda.put(lane, due.get());
        else agenda.remove(lane);
        setAlarm();
    }

    /** Calls in flight run on, and hold back the next call to their clusters; their answers are dropped. */
    void clear() {
        sound.clear();
        suspect.clear();
    }

    void sample(List<Sample> samples) {
        Instant now = now();
        samples.addAll(results.as(Meter.DISPATCH_CALLS));
        samples.add(Meter.DISPATCH_CALLS_IN_FLIGHT.at(flights.size()));
        samples.add(Meter.QUEUE_DEPTH.at(sound.dueBy(now) + suspect.dueBy(now), "calls"));
        samples.add(Meter.QUEUE_DEPTH.at(outbox.size(), "sightings"));
    }

    private void turn() {
        Instant now = now();
        while (!firstDeadline().isAfter(now)) {
            fail(flights.values().iterator().next(), "no answer within " + Spelling.of(timeout));
        }
        for (int made = 0; made < MOST_CALLS_IN_A_TURN; made++) {
            Agenda agenda = nextAgenda();
            if (flights.size() >= mostCalls || agenda.firstDue().isAfter(now)) break;
            Lane lane = agenda.takeFirst();
            lane.worklist.next(now).ifPresent(call -> make(lane, call, now));
        }
        setAlarm();
    }

    private Agenda nextAgenda() {
        boolean roomForSuspects = suspectFlights < Math.max(1, mostCalls / 4);
        return roomForSuspects && suspect.firstDue().isBefore(sound.firstDue()) ? suspect : sound;
    }

    private Instant firstDeadline() {
        return flights.isEmpty()
                ? Instant.MAX
                : flights.values().iterator().next().deadline();
    }

    private void setAlarm() {
        if (flights.size() < mostCalls) alarm.ringBy(nextAgenda().firstDue());
        alarm.ringBy(firstDeadline());
    }

    private void make(Lane lane, Call call, Instant now) {
        var flight = new Flight(lane, now.plus(timeout), lane.suspect, callsMade++);
        flights.put(lane.cluster().uid(), flight);
        if (flight.suspect()) suspectFlights++;
        Worklist worklist = lane.worklist;
        if (call instanceof Call.Start start) {
            await(flight, link -> link.start(authority.get(), start.assignments()), worklist::answered);
        } else if (call instanceof Call.Stop stop) {
            await(flight, link -> link.stop(authority.get(), stop.berths()), worklist::answered);
        } else {
            await(flight, link -> link.list(authority.get()), (listing, at) -> {
                List<Sighting> news = worklist.listed(listing, at);
                strays.listed(lane, authority.get(), listing);
                return news;
            });
        }
    }

    private <T> void await(
            Flight flight, Function<ClusterLink, Future<T>> call, BiFunction<T, Instant, List<Sighting>> reading) {
        flight.lane()
                .call(call)
                .onComplete(
                        answer -> end(flight, lane -> {
                            results.add(Result.ANSWERED);
                            lane.suspect = false;
                            outbox.add(lane.cluster(), reading.apply(answer, now()));
                        }),
                        cause -> fail(flight, Objects.requireNonNullElse(cause.getMessage(), cause.toString())));
    }

    private void fail(Flight flight, String reason) {
        end(flight, lane -> {
            results.add(Result.FAILED);
            if (!lane.suspect && lane.answering()) failures.note(lane.cluster(), reason, now());
            lane.suspect = true;
            lane.worklist.failed(now());
        });
    }

    /** The outcome counts only if it is the call's first, and the lane has not been dropped or replaced meanwhile. */
    private void end(Flight flight, Consumer<Lane> outcome) {
        String uid = flight.lane().cluster().uid();
        if (!flights.remove(uid, flight)) return;
        if (flight.suspect()) suspectFlights--;
        Optional<Lane> current = lanes.apply(uid);
        current.filter(flight.lane()::equals).ifPresent(outcome);
        current.ifPresentOrElse(this::plan, this::setAlarm);
    }
}
