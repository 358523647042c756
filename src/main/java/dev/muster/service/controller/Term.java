package dev.muster.service.controller;

import dev.muster.bus.CollectorBus;
import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.control.Batch;
import dev.muster.core.control.Controller;
import dev.muster.core.control.Request;
import dev.muster.core.limits.Holder;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.model.AuditRecord;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.service.controller.delivery.Couriers;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One epoch of the controller. One batch is in flight at a time, and whatever is decided meanwhile joins the next. When
 * a commit fails, or a decision throws, the term ends and its memory goes with it: nothing is ever undone.
 */
final class Term {
    private static final Logger LOG = LoggerFactory.getLogger(Term.class);
    private static final long TICK_MILLIS = 100;
    private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

    private final Vertx vertx;
    private final Controller controller;
    private final String installation;
    private final long epoch;
    private final Couriers couriers;
    private final Placers placers;
    private final ControlMeters meters;
    private final Consumer<String> onEnd;
    private final Map<String, OrderFeed> feeds = new LinkedHashMap<>();
    private final Studio studio;
    private final WhatIfDesk whatIf;
    private final Waiters waiters = new Waiters();
    private final Writer writer;
    private final MetadataDesk metadata;
    private final Sampler sampler;
    private Promise<Void> nextCommit = Promise.promise();
    private boolean commitAwaited;
    private @Nullable Batch inFlight;
    private Instant storeAsked = now();
    private Crew crew;
    private boolean pumpDue;
    private boolean hasStored;
    private long ticker;
    private @Nullable String ended;

    Term(
            Vertx vertx,
            Controller controller,
            String installation,
            long epoch,
            Couriers couriers,
            Crew crew,
            ControlMeters meters,
            Consumer<String> onEnd) {
        this.vertx = vertx;
        this.controller = controller;
        this.installation = installation;
        this.epoch = epoch;
        this.couriers = couriers;
        this.crew = crew;
        this.meters = meters;
        this.onEnd = onEnd;
        crew.dispatchers().keySet().forEach(this::openFeed);
        placers = new Placers(vertx.eventBus(), crew.clustered(), now(), this::end);
        studio = new Studio(vertx, controller);
        whatIf = new WhatIfDesk(vertx, controller);
        writer = new Writer(vertx.eventBus(), this);
        metadata = new MetadataDesk(vertx, this);
        sampler = new Sampler(vertx.eventBus(), this);
    }

    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    void start() {
        ticker = vertx.setPeriodic(TICK_MILLIS, timer -> decide(this::tick));
        decide(this::share);
    }

    /** Shares the work out again, if that crew is another. */
    void regroup(Crew latest) {
        if (latest.equals(crew)) return;
        Crew earlier = crew;
        crew = latest;
        decide(() -> {
            earlier.dispatchers().forEach((name, life) -> {
                if (!life.equals(latest.dispatchers().get(name)))
                    Objects.requireNonNull(feeds.remove(name)).close();
            });
            latest.dispatchers().keySet().stream()
                    .filter(name -> !feeds.containsKey(name))
                    .forEach(this::openFeed);
            share();
        });
    }

    private void openFeed(String dispatcher) {
        Runnable askForAll = () -> controller.resendOrders(dispatcher);
        feeds.put(dispatcher, new OrderFeed(vertx.eventBus(), dispatcher, installation, epoch, askForAll));
        askForAll.run();
    }

    /** While there is no dispatcher, clusters keep the names of the last ones. */
    private void share() {
        if (!feeds.isEmpty())
            controller.setDispatchers(List.copyOf(crew.dispatchers().keySet()));
        controller.provideSchedulers(crew.schedulerHosts().size(), now());
        placers.setHosts(crew.schedulerHosts());
        couriers.regroup(crew.collectors());
    }

    /** Completes when no write waits for its answer, or the term is over. */
    Future<Void> drained() {
        return ended != null || waiters.isEmpty()
                ? Future.succeededFuture()
                : nextCommit().transform(committed -> drained());
    }

    String installation() {
        return installation;
    }

    long epoch() {
        return epoch;
    }

    int waitingWrites() {
        return waiters.size();
    }

    boolean hasStored() {
        return hasStored;
    }

    Writer writer() {
        return writer;
    }

    MetadataDesk metadata() {
        return metadata;
    }

    WhatIfDesk whatIf() {
        return whatIf;
    }

    Studio studio() {
        return studio;
    }

    /** For reading only: what changes it must go through this term. */
    Controller controller() {
        return controller;
    }

    Future<Outcome<Reply>> submit(Command command, Terms terms, Waiters.@Nullable Receipts receipts) {
        if (ended != null) return Troubles.refuse(Troubles.unavailable(ended));

        Optional<Problem> full = waiters.obstacle(Holder.of(terms.principal()));
        if (full.isPresent()) return Troubles.refuse(full.get());
        Promise<Outcome<Reply>> reply = Promise.promise();
        long ticket = waiters.add(reply, command, terms, receipts);
        decide(() -> controller.submit(new Request(ticket, command, terms), now()));
        return reply.future();
    }

    Future<List<Boolean>> observe(List<Observation> observations) {
        var known = new ArrayList<Boolean>(observations.size());
        Instant now = now();
        decide(() -> observations.forEach(observation -> known.add(controller.observe(observation, now))));
        commitAwaited = true;
        return nextCommit().map(known);
    }

    void note(Observation observation) {
        decide(() -> controller.observe(observation, now()));
    }

    /** Completes when all that is decided so far is stored, and fails when the term ends first. */
    Future<Void> nextCommit() {
        return nextCommit.future();
    }

    void end(String why) {
        if (ended != null) return;
        ended = why;
        vertx.cancelTimer(ticker);
        feeds.values().forEach(OrderFeed::close);
        onEnd.accept(why);
        if (inFlight != null && !inFlight.writes().isEmpty()) {
            inFlight.responses()
                    .forEach(response ->
                            waiters.answer(response.ticket(), new Outcome.Refused<>(Troubles.outcomeUnknown(why))));
        }
        waiters.refuseAll(Troubles.unavailable(why));
        nextCommit.fail(why);
        metadata.close(why);
    }

    private void decide(Runnable step) {
        guarded(step);
        schedulePump();
    }

    /** Memory may be half changed after a bug, so it is not used again. */
    private void guarded(Runnable step) {
        if (ended != null) return;
        try {
            step.run();
        } catch (RuntimeException bug) {
            LOG.error("A decision failed", bug);
            end("A decision failed; the server's log has the cause.");
        }
    }

    /** While the database is slow, reports cannot be acknowledged, so the ticks stop and no failover delay runs. */
    private void tick() {
        Instant now = now();
        if (inFlight == null || storeAsked.plus(CHECK_EVERY).isAfter(now)) controller.tick(now);
        feeds.values().forEach(feed -> feed.tick(now));
        sampler.tick(now);
        placers.tick(now);
    }

    /** Runs after the messages that have already arrived, so that they share a batch. */
    private void schedulePump() {
        if (pumpDue || ended != null) return;
        pumpDue = true;
        vertx.runOnContext(nothing -> {
            pumpDue = false;
            guarded(this::pump);
        });
    }

    private void pump() {
        Instant now = now();
        List<Inquiry> inquiries = controller.takeInquiries(now);
        if (!inquiries.isEmpty()) inquire(inquiries);
        if (inFlight != null) return;
        Batch batch = controller.takeBatch(now);
        boolean checkDue = Duration.between(storeAsked, now).abs().compareTo(CHECK_EVERY) >= 0;
        if (!batch.isEmpty() || commitAwaited || checkDue) commit(batch, now);
    }

    private void inquire(List<Inquiry> inquiries) {
        long began = System.nanoTime();
        List<Future<Answer>> answers = inquiries.stream().map(placers::ask).toList();
        Future.all(answers).onSuccess(all -> {
            List<Answer> round = answers.stream().map(Future::result).toList();
            meters.answered(inquiries, round, began);
            decide(() -> controller.answer(round, now()));
        });
    }

    private void commit(Batch batch, Instant now) {
        Promise<Void> committed = nextCommit;
        nextCommit = Promise.promise();
        commitAwaited = false;
        inFlight = batch;
        storeAsked = now;
        List<StoreBus.Receipt> receipts = waiters.receiptsFor(batch.responses());
        List<AuditRecord> audit = waiters.auditOf(batch.responses(), now);
        boolean nothingToStore = batch.writes().isEmpty() && receipts.isEmpty() && audit.isEmpty();
        long began = System.nanoTime();
        // Even a reply that changes nothing is given only by a controller that is still the writer.
        Future<Empty> stored = nothingToStore
                ? StoreBus.CHECK_TENURE.ask(vertx.eventBus(), epoch)
                : StoreBus.COMMIT.ask(vertx.eventBus(), new StoreBus.Commit(epoch, batch.writes(), receipts, audit));
        stored.onComplete(result -> {
            if (!nothingToStore) {
                if (result.succeeded()) meters.committed(batch.writes(), began);
                else meters.commitFailed();
            }
            if (result.failed())
                end("The database did not confirm a commit: " + result.cause().getMessage());
            decide(() -> followUp(batch));
            if (ended == null) committed.complete();
            else committed.fail(ended);
        });
    }

    private void followUp(Batch batch) {
        inFlight = null;
        hasStored |= !batch.writes().events().isEmpty();
        batch.responses().forEach(response -> waiters.answer(response.ticket(), response.reply()));
        metadata.committed(batch.writes());
        Batch.FollowUps followUps = batch.followUps();
        followUps.profiles().forEach(couriers::deliver);
        followUps.rechecks().forEach(cluster -> CollectorBus.RECHECK.publish(vertx.eventBus(), cluster));
        feeds.forEach((dispatcher, feed) -> feed.add(
                followUps.orders().getOrDefault(dispatcher, List.of()),
                followUps.afresh().contains(dispatcher)));
        if (followUps.schedulers() != null) placers.setSchedulers(followUps.schedulers());
    }
}
