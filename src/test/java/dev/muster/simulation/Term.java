package dev.muster.simulation;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Terms;
import dev.muster.core.control.Batch;
import dev.muster.core.control.Controller;
import dev.muster.core.control.Request;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Pool;
import dev.muster.model.Cluster;
import dev.muster.simulation.check.Commit;
import dev.muster.simulation.check.Receipts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Drives one life of the real {@link Controller} as the server does: one batch in flight, and nothing acted on before its commit. */
final class Term {
    final Life life;
    private final Simulation world;
    private final Timeline time;
    private final Faults faults;
    private final long epoch;
    private final Controller controller;
    private final Courier courier;
    private final Map<String, OrderFeed> feeds = new TreeMap<>();
    private final Map<String, Pool> pools = new HashMap<>();
    private final Map<Long, Receipts.Write> waiters = new TreeMap<>();
    private List<Runnable> acknowledgements = new ArrayList<>();
    private List<Commit.Limit> limits = new ArrayList<>();
    private long tickets;
    private long committingSince = -1;

    Term(Simulation world) {
        this.world = world;
        time = world.time;
        faults = world.faults;
        life = new Life(time);
        Store.Tenure tenure = world.store.takeOver();
        epoch = tenure.epoch();
        time.note("controller", "takes over in epoch " + epoch);
        controller = new Controller(tenure.snapshot(), world.policy, time.random.nextLong(), time.now());
        courier = new Courier(world, life, outcome -> observe(List.of(outcome), () -> {}));
        tenure.snapshot().unregistrations().forEach(courier::deliver);
        world.store.database.all(Cluster.class).forEach(cluster -> courier.deliver(cluster.profile()));
        world.policy.dispatchers().forEach(this::addFeed);
        life.every(1000, this::tick);
        life.after(0, this::pump);
    }

    void submit(Command command, String actor, Receipts.Write write) {
        long ticket = ++tickets;
        waiters.put(ticket, write);
        life.after(0, () -> {
            if (command instanceof Command.Put put && put.resource() instanceof Cluster cluster)
                limits.add(Commit.Limit.declared(cluster));
            controller.submit(new Request(ticket, world.wiring.command(command), Terms.of(actor)), time.now());
            pump();
        });
    }

    /** The acknowledgement follows the next commit. */
    void observe(List<Observation> news, Runnable acknowledge) {
        life.after(0, () -> {
            for (Observation observation : world.wiring.reports(news)) {
                if (observation instanceof Observation.RoomReported report)
                    limits.add(Commit.Limit.reported(report.cluster().name(), report.room()));
                controller.observe(observation, time.now());
            }
            acknowledgements.add(acknowledge);
            pump();
        });
    }

    void collectorRestarted() {
        life.after(time.between(10, 2000), courier::deliverAll);
    }

    /** The others get its clusters for a while. It is not told, and goes on with the orders that it has. */
    void dropDispatcher(String name, long forMillis) {
        life.after(0, () -> {
            if (feeds.size() == 1) return;
            feeds.remove(name).close();
            controller.setDispatchers(List.copyOf(feeds.keySet()));
            life.after(forMillis, () -> {
                addFeed(name);
                controller.setDispatchers(List.copyOf(feeds.keySet()));
            });
        });
    }

    /** Gives the writes that got no reply. */
    List<Receipts.Write> end() {
        life.end();
        return List.copyOf(waiters.values());
    }

    boolean hasWaiters() {
        return !waiters.isEmpty();
    }

    private void addFeed(String name) {
        feeds.put(name, new OrderFeed(world, life, name, epoch, () -> controller.resendOrders(name)));
    }

    private void tick() {
        if (committingSince < 0 || time.millis() - committingSince < 1000) controller.tick(time.now());
        feeds.values().forEach(OrderFeed::tick);
        pump();
    }

    private void pump() {
        List<Inquiry> inquiries = controller.takeInquiries(time.now());
        if (!inquiries.isEmpty()) inquire(inquiries);
        if (committingSince >= 0) return;
        Batch batch = controller.takeBatch(time.now());
        if (!batch.isEmpty() || !acknowledgements.isEmpty()) commit(batch);
    }

    private void inquire(List<Inquiry> inquiries) {
        List<Answer> answers = inquiries.stream().map(this::answer).toList();
        life.after(faults.strikes(Fault.SCHEDULER_LATE, "") ? time.between(500, 8000) : time.between(1, 20), () -> {
            controller.answer(answers, time.now());
            pump();
        });
    }

    private Answer answer(Inquiry inquiry) {
        if (faults.strikes(Fault.SCHEDULER_FAILS, inquiry.scheduler())) return new Answer.Failed("No answer.");
        if (faults.strikes(Fault.SCHEDULER_RESTARTS, inquiry.scheduler())) pools.remove(inquiry.scheduler());
        return pools.computeIfAbsent(inquiry.scheduler(), name -> new Pool()).answer(inquiry);
    }

    private void commit(Batch batch) {
        List<Runnable> owed = acknowledgements;
        List<Commit.Limit> told = limits;
        acknowledgements = new ArrayList<>();
        limits = new ArrayList<>();
        committingSince = time.millis();
        if (world.wiring.repliesBeforeCommit()) reply(batch);
        if (world.wiring.ordersBeforeCommit()) order(batch);
        Runnable write = () -> world.store.commit(epoch, batch.writes(), told);
        life.after(faults.strikes(Fault.SLOW_COMMIT, "") ? time.between(500, 9000) : time.between(2, 40), () -> {
            if (faults.strikes(Fault.CRASH_BEFORE_COMMIT, "")) {
                // It may have left the process already, and then races the takeover.
                if (time.oneIn(2)) time.after(time.between(1, 4000), write);
                world.crash(null);
            } else if (faults.strikes(Fault.COMMIT_FAILS, "")) {
                world.reload();
            } else {
                write.run();
                if (faults.strikes(Fault.CRASH_AFTER_COMMIT, "")) world.crash(null);
                else if (faults.strikes(Fault.COMMIT_UNCONFIRMED, "")) world.reload();
                else life.after(1, () -> followUp(batch, owed));
            }
        });
    }

    private void followUp(Batch batch, List<Runnable> owed) {
        committingSince = -1;
        if (!world.wiring.repliesBeforeCommit()) reply(batch);
        if (!world.wiring.ordersBeforeCommit()) order(batch);
        batch.followUps().profiles().forEach(courier::deliver);
        batch.followUps().rechecks().forEach(cluster -> world.collector.recheck(cluster));
        owed.forEach(Runnable::run);
        pump();
    }

    private void reply(Batch batch) {
        batch.responses()
                .forEach(response -> world.users.answered(waiters.remove(response.ticket()), response.reply()));
    }

    private void order(Batch batch) {
        Batch.FollowUps followUps = batch.followUps();
        feeds.forEach((name, feed) -> feed.add(
                followUps.orders().getOrDefault(name, List.of()),
                followUps.afresh().contains(name)));
    }
}
