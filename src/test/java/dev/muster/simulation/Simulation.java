package dev.muster.simulation;

import dev.muster.core.fleet.Policy;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import dev.muster.scenario.World;
import dev.muster.simulation.check.Checker;
import dev.muster.simulation.check.Facts;
import dev.muster.simulation.check.Receipts;
import dev.muster.simulation.check.Violation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** One seed's story: Muster's real decisions among faults and users, then the way back to rest. See docs/simulation.md. */
final class Simulation implements Facts {
    /** Longer than any message or call is under way. */
    private static final int QUIET_SECONDS = 45;

    private static final int FAILBACK_SECONDS = 75;
    private static final int PATIENCE_SECONDS = 900;

    final Wiring wiring;
    final Timeline time;
    final Faults faults;
    final Policy policy = World.policy("dispatchers.count=2");
    final Store store = new Store(this);
    final Sites sites;
    final Users users;
    final Checker checker;
    final Map<String, Dispatcher> dispatchers = new TreeMap<>();
    Collector collector;
    Term term;
    private boolean stormy = true;

    Simulation(long seed, Wiring wiring) {
        this.wiring = wiring;
        time = new Timeline(seed);
        faults = new Faults(time);
        sites = new Sites(time, faults);
        users = new Users(this);
        checker = new Checker(this, users.promises);
    }

    /** Throws a {@link Violation}, or whatever a decision threw. */
    void run() {
        collector = new Collector(this);
        policy.dispatchers().forEach(name -> dispatchers.put(name, new Dispatcher(this, name)));
        term = new Term(this);
        users.begin();
        int calm = time.between(2, 8);
        new Life(time).every(1000, () -> passSecond(calm));
        pass(time.between(40, 160));

        time.note("PHASE", "faults stop");
        stormy = false;
        faults.stop();
        sites.heal();
        pass(QUIET_SECONDS);
        await(checker.rest::staleView, () -> {});

        time.note("PHASE", "users make room, and take back what is in the way");
        sites.enlarge();
        users.relent();
        await(checker.rest::shortfall, users::relent);

        if (stored(Workload.class).stream()
                .anyMatch(workload -> workload.spec().failover().failback() != null)) awaitFailback();

        time.note("PHASE", "a restart at rest");
        long atRest = version();
        crashAll();
        pass(20);
        checker.rest.restlessness(atRest).ifPresent(Simulation::fail);

        time.note("PHASE", "users delete everything");
        await(checker.rest::leak, users::clearAway);
    }

    /** Of one dispatcher, or with none of the controller. Half the time, all parts share that process. */
    void crash(Dispatcher dispatcher) {
        if (time.oneIn(2)) crashAll();
        else if (dispatcher != null) restart(dispatcher);
        else replaceTerm(time.between(500, 8000));
    }

    /** The controller drops its memory, and the other parts go on. */
    void reload() {
        replaceTerm(500);
    }

    private void crashAll() {
        time.note("muster", "all parts die");
        replaceTerm(time.between(500, 8000));
        restartCollector();
        dispatchers.values().forEach(this::restart);
    }

    private void replaceTerm(long downMillis) {
        if (term.life.isOver()) return;
        List<Receipts.Write> unanswered = term.end();
        time.note("controller", "is gone, and leaves unanswered: " + unanswered);
        time.after(downMillis, () -> {
            term = new Term(this);
            unanswered.forEach(checker.receipts::unknown);
        });
    }

    private void restart(Dispatcher dispatcher) {
        if (dispatcher.life.isOver()) return;
        time.note(dispatcher.name, "is gone");
        dispatcher.life.end();
        time.after(
                time.between(500, 8000), () -> dispatchers.put(dispatcher.name, new Dispatcher(this, dispatcher.name)));
    }

    private void restartCollector() {
        if (collector.life.isOver()) return;
        collector.life.end();
        time.after(time.between(500, 8000), () -> {
            collector = new Collector(this);
            term.collectorRestarted();
        });
    }

    private void passSecond(int calm) {
        sites.passSecond();
        if (!stormy) return;
        // Users come in bursts, so that their commands race one another.
        if (time.oneIn(calm)) {
            do time.after(time.between(0, 60), users::act);
            while (time.oneIn(3));
        }
        if (faults.strikes(Fault.CONTROLLER_FREEZES, "")) term.life.freeze(time.between(1000, 40_000));
        if (faults.strikes(Fault.COLLECTOR_CRASHES, "")) restartCollector();
        if (faults.strikes(Fault.DISPATCHER_LEAVES, ""))
            term.dropDispatcher(time.pick(policy.dispatchers()), time.between(12_000, 40_000));
        String part = time.oneIn(3) ? "collector" : time.pick(policy.dispatchers());
        if (faults.strikes(Fault.PART_CUT_OFF, part))
            (dispatchers.containsKey(part) ? dispatchers.get(part).uplink : collector.uplink)
                    .cutFor(time.between(2000, 40_000));
    }

    private void await(Supplier<Optional<Violation>> obstacle, Runnable meanwhile) {
        for (int seconds = 0; ; seconds += 10) {
            pass(10);
            Optional<Violation> found = obstacle.get();
            if (found.isEmpty() && !term.hasWaiters()) return;
            if (seconds >= PATIENCE_SECONDS)
                throw found.map(AssertionError.class::cast).orElse(new AssertionError("A command got no reply."));
            meanwhile.run();
        }
    }

    /** It moves replicas that serve, one at a time, and looks for the next once a minute. */
    private void awaitFailback() {
        for (int seconds = 0; ; seconds += FAILBACK_SECONDS) {
            long before = version();
            pass(FAILBACK_SECONDS);
            Optional<Violation> moving = checker.rest.restlessness(before).or(checker.rest::shortfall);
            if (moving.isEmpty()) return;
            if (seconds >= PATIENCE_SECONDS) throw moving.get();
        }
    }

    private void pass(int seconds) {
        time.run(seconds * 1000L, checker::afterStep);
    }

    private static void fail(Violation violation) {
        throw violation;
    }

    @Override
    public <T extends Resource> List<T> stored(Class<T> type) {
        return store.database.all(type);
    }

    @Override
    public Optional<Resource> stored(Kind kind, Key key) {
        return store.database.find(kind, key);
    }

    @Override
    public long revision() {
        return store.revision;
    }

    @Override
    public List<Site> sites() {
        return sites.truth();
    }

    @Override
    public long version() {
        return store.changes + sites.starts();
    }
}
