package dev.muster.service.controller;

import dev.muster.bus.SchedulerBus;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.model.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reaches the schedulers: in this process, or each at the member that it is given to. */
final class Placers {
    /** A new controller places at once with schedulers of its own, which need no pool sent over the network. */
    private static final Duration AT_HOME = Duration.ofSeconds(10);

    private static final Duration SHUNNED = Duration.ofSeconds(10);

    private final EventBus bus;
    private final boolean clustered;

    private final Consumer<String> onFailure;
    private final Map<String, Crew.Host> lastAsked = new HashMap<>();
    private List<Scheduler> schedulers = List.of();
    private List<Crew.Host> offered = List.of();

    /** Those of them that have not failed lately. */
    private List<Crew.Host> hosts = List.of();

    private Map<String, Crew.Host> homes = Map.of();
    private Instant reviewAt;
    private boolean spread;

    /** The listener hears when the schedulers of a server that runs alone are out of reach. */
    Placers(EventBus bus, boolean clustered, Instant now, Consumer<String> onFailure) {
        this.bus = bus;
        this.clustered = clustered;
        this.reviewAt = now.plus(AT_HOME);
        this.onFailure = onFailure;
    }

    void setSchedulers(List<Scheduler> all) {
        schedulers = all;
        if (clustered) assign();
        else
            SchedulerBus.LINEUP
                    .ask(bus, new SchedulerBus.Lineup(all))
                    .onFailure(cause -> onFailure.accept("The schedulers could not be reached: " + cause.getMessage()));
    }

    void setHosts(List<Crew.Host> latest) {
        offered = latest;
        hosts = latest;
        assign();
    }

    void tick(Instant now) {
        if (now.isBefore(reviewAt)) return;
        reviewAt = Instant.MAX;
        spread = true;
        setHosts(offered);
    }

    /** Never fails. */
    Future<Answer> ask(Inquiry inquiry) {
        return (clustered ? askHost(inquiry) : SchedulerBus.PLACE.ask(bus, inquiry))
                .otherwise(cause -> new Answer.Failed(String.valueOf(cause.getMessage())));
    }

    /** When the member fails, the others have its schedulers at once, and no client hears of it. */
    private Future<Answer> askHost(Inquiry inquiry) {
        if (hosts.isEmpty()) return Future.failedFuture("No member that runs the part scheduler is at work.");
        Crew.Host host = homes.getOrDefault(inquiry.scheduler(), hosts.get(0));
        // A member that had this scheduler before may still have its pool of that time.
        if (!host.equals(lastAsked.put(inquiry.scheduler(), host)) && inquiry.sequence() > 0)
            return Future.succeededFuture(new Answer.OutOfStep());
        return SchedulerBus.PLACE.askAt(bus, host.member(), inquiry).recover(cause -> {
            if (hosts.equals(List.of(host))) return Future.failedFuture(cause);
            hosts = hosts.stream().filter(other -> !other.equals(host)).toList();
            reviewAt = Term.now().plus(SHUNNED);
            assign();
            return askHost(inquiry);
        });
    }

    private void assign() {
        List<Crew.Host> own = hosts.stream().filter(Crew.Host::here).toList();
        List<Crew.Host> used = spread || own.isEmpty() ? hosts : own;
        var given = new HashMap<String, Crew.Host>();
        for (int i = 0; i < schedulers.size() && !used.isEmpty(); i++)
            given.put(schedulers.get(i).metadata().name(), used.get(i % used.size()));
        homes = given;
        for (Crew.Host host : hosts) {
            List<Scheduler> its = schedulers.stream()
                    .filter(scheduler ->
                            host.equals(given.get(scheduler.metadata().name())))
                    .toList();
            // One that misses this starts a scheduler when it is first asked.
            SchedulerBus.LINEUP.askAt(bus, host.member(), new SchedulerBus.Lineup(its));
        }
    }
}
