package dev.muster.service.controller;

import dev.muster.bus.Empty;
import dev.muster.bus.MemberBus;
import dev.muster.bus.StoreBus;
import dev.muster.core.Observation;
import dev.muster.core.member.Outlook;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Begins a term whenever this server may have one and has none. A server that runs alone always may. A member stands by with
 * the fleet in memory, and may while it has the lease.
 */
final class Succession {
    private static final Logger LOG = LoggerFactory.getLogger(Succession.class);
    private static final long RETRY_MILLIS = 500;
    private static final long FOLLOW_MILLIS = 200;
    private static final long PROOF_MILLIS = 5000;
    private static final long LONGEST_BREATH_MILLIS = 3000;

    /** Makes a term, which tells why when it ends. */
    interface Founder {
        Term begin(StoreBus.Tenure tenure, Crew crew, Consumer<String> onEnd);
    }

    private final Vertx vertx;
    private final @Nullable Crew alone;
    private final Founder founder;
    private @Nullable Outlook outlook;
    private @Nullable Term term;
    private String obstacle = "The controller is loading the fleet.";
    private boolean warm;
    private boolean stopped;

    /** Counts the steps, so that the end of one that was given up is ignored. */
    private long step;

    private boolean takingOver;
    private long termBegan;

    /** The writes that have waited go first. Sending the whole fleet to the crew takes the longer, the larger it is. */
    private long regroupFrom;

    /** Whether the last term ended young. */
    private boolean shaky;

    /** The crew is given for a server that runs alone. */
    Succession(Vertx vertx, @Nullable Crew alone, Founder founder) {
        this.vertx = vertx;
        this.alone = alone;
        this.founder = founder;
    }

    void start() {
        if (alone != null) takeOver();
        else standBy();
    }

    /** The term that takes requests now. */
    Optional<Term> term() {
        return stopped || !mayLead() ? Optional.empty() : Optional.ofNullable(term);
    }

    /** On a full disk a takeover may succeed again and again, though no write does. */
    boolean isSound(Term current) {
        return !shaky || current.hasStored() || MemberBus.now() - termBegan >= PROOF_MILLIS;
    }

    /** One that comes between terms is not missed: the next term delivers every profile again. */
    void note(Observation outcome) {
        if (term != null) term.note(outcome);
    }

    /** Why there is no term. */
    String obstacle() {
        return obstacle;
    }

    void follow(Outlook latest) {
        boolean lapsed =
                outlook != null && latest.self().stint() != outlook.self().stint();
        outlook = latest;
        if (stopped) return;
        if (term != null) {
            // After a long turn of this loop, outlooks that have run out are followed by fresh ones, so the clock is
            // not asked.
            if (lapsed || !latest.hasLease()) term.end("This member no longer has the controller's lease.");
            else if (mayLead() && MemberBus.now() >= regroupFrom) term.regroup(crew());
        } else if (lapsed) {
            standBy();
        } else if (warm && !takingOver && mayLead()) {
            takeOver();
        }
    }

    /** Writes that were taken get a moment to finish. */
    Future<?> stop() {
        stopped = true;
        obstacle = "The server is stopping.";
        Term last = term;
        return last == null
                ? Future.succeededFuture()
                : last.drained()
                        .timeout(RETRY_MILLIS, TimeUnit.MILLISECONDS)
                        .otherwiseEmpty()
                        .onComplete(done -> last.end(obstacle));
    }

    private boolean mayLead() {
        return alone != null || (outlook != null && outlook.leads(MemberBus.now()));
    }

    private Crew crew() {
        return alone != null ? alone : Crew.of(Objects.requireNonNull(outlook), MemberBus.now());
    }

    private void standBy() {
        takingOver = false;
        long mine = ++step;
        StoreBus.FOLLOW.ask(vertx.eventBus(), Empty.VALUE).onComplete(followed -> {
            if (mine != step || stopped) return;
            offer(followed.succeeded());
            if (followed.failed()) cannotLoad(followed.cause());
            else obstacle = "This member stands by.";
            later(followed.succeeded() ? FOLLOW_MILLIS : RETRY_MILLIS, this::standBy);
        });
    }

    private void takeOver() {
        takingOver = true;
        long mine = ++step;
        long began = MemberBus.now();
        StoreBus.TAKE_OVER
                .ask(vertx.eventBus(), Empty.VALUE)
                .map(tenure -> {
                    if (mine == step && !stopped) begin(tenure, began);
                    return tenure;
                })
                .onFailure(cause -> {
                    if (mine != step || stopped) return;
                    cannotLoad(cause);
                    retry();
                });
    }

    private void begin(StoreBus.Tenure tenure, long began) {
        termBegan = MemberBus.now();
        term = founder.begin(tenure, alone != null ? alone : crew().schedulersOnly(), why -> {
            term = null;
            shaky = MemberBus.now() - termBegan < PROOF_MILLIS;
            obstacle = why;
            if (stopped) return;
            LOG.warn("{} The controller drops its memory and loads again.", why);
            retry();
        });
        term.start();
        regroupFrom = MemberBus.now() + Math.min(LONGEST_BREATH_MILLIS, 4 * (MemberBus.now() - termBegan));
        if (alone == null)
            LOG.info(
                    "This member is the active controller of epoch {}, after {} ms.",
                    tenure.epoch(),
                    MemberBus.now() - began);
    }

    /** A member first lets go of the lease, since another may have the fleet in memory. */
    private void retry() {
        if (alone == null) offer(false);
        later(RETRY_MILLIS, this::start);
    }

    private void offer(boolean canControl) {
        warm = canControl;
        MemberBus.CANDIDACY.publish(vertx.eventBus(), canControl);
    }

    private void cannotLoad(Throwable cause) {
        String now = "The controller cannot load the fleet: " + cause.getMessage();
        if (!now.equals(obstacle)) LOG.warn("{} It keeps trying.", now);
        obstacle = now;
    }

    private void later(long millis, Runnable next) {
        long mine = step;
        vertx.setTimer(millis, timer -> {
            if (mine == step && !stopped) next.run();
        });
    }
}
