package dev.muster.agent;

import dev.muster.agent.container.EngineCalls;
import dev.muster.agent.container.Engines;
import dev.muster.agent.disk.DataFolder;
import dev.muster.agent.process.Census;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Feature;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.hosts.Host;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This machine as a {@link Host}. Call it from the event loop: it hands all that blocks to threads of its own. */
final class LocalHost implements Host {
    private static final Logger LOG = LoggerFactory.getLogger(LocalHost.class);
    private static final Duration MEASURE_EVERY = Duration.ofSeconds(10);
    private static final Duration SEEK_ENGINE_EVERY = Duration.ofSeconds(30);

    private final Context context;
    private final Supervisor.Shared shared;
    private final Meter meter = new Meter();

    /** For measuring and deleting, which may take long and must not hold up supervision. */
    private final WorkThread chores;

    /** Apart from the chores, since somebody waits for the meter. */
    private final WorkThread metering;

    private final DataFolder data;
    private final Instances instances;
    private final Gauge gauge;
    private Gauge.Reading reading;
    private boolean measuring;
    private Future<?> seeking = Future.succeededFuture();
    private boolean closed;
    private Addresses address;

    /** Runs on the work thread. */
    private LocalHost(Context context, Supervisor.Shared shared, WorkThread chores, DataFolder data)
            throws IOException {
        AgentOptions options = shared.options();
        this.context = context;
        this.shared = shared;
        this.chores = chores;
        this.metering = new WorkThread(context, "agent-meter");
        this.data = data;
        this.address = Addresses.of(options, "127.0.0.1");
        this.instances = new Instances(shared, data, () -> chores.run(data::sweep));
        this.gauge = new Gauge(options.data(), options.limits().offered());
        instances.resume();
        this.reading = gauge.measure(meter.sample(instances.workers()));
    }

    /** Locks the data directory and resumes the instances in it. The environment is the agent's own. */
    static Future<LocalHost> open(Context context, AgentOptions options, Map<String, String> environment) {
        var thread = new WorkThread(context, "agent-work");
        var chores = new WorkThread(context, "agent-chores");
        var engines = new Engines(options.containers().engines(), new EngineCalls(environment));

        var checks = new Checks(context, thread);
        var owner = new DataFolder.Owner(
                options.cluster().namespace(), options.cluster().name(), options.node());
        return thread.call(() -> {
                    DataFolder data = DataFolder.open(options.data(), owner);
                    var volumes = new Volumes(data.volumes(), engines, new WorkThread(context, "agent-eraser"));
                    var shared = new Supervisor.Shared(
                            options,
                            environment,
                            thread,
                            new Ports(),
                            checks,
                            new Census(),
                            engines,
                            volumes,
                            data.networkMaps());
                    try {
                        return new LocalHost(context, shared, chores, data);
                    } catch (IOException | RuntimeException unusable) {
                        thread.close();
                        engines.calls().close();
                        data.close();
                        throw unusable;
                    }
                })
                // Before the first inventory, so that a restart of the agent does not change what the cluster runs.
                .compose(host -> host.seekEngine().map(host))
                .onSuccess(host -> {
                    context.owner().setPeriodic(MEASURE_EVERY.toMillis(), timer -> host.measure());
                    context.owner().setPeriodic(SEEK_ENGINE_EVERY.toMillis(), timer -> host.seekEngine());
                })
                .onFailure(cause -> List.of(thread, chores).forEach(WorkThread::close));
    }

    /** The address from which this host reaches Muster. Endpoints carry it, unless another was given. */
    void reachesMusterFrom(String local) {
        address = Addresses.of(shared.options(), local);
    }

    Future<Boolean> isIdle() {
        return shared.thread().call(instances::isEmpty);
    }

    @Override
    public String name() {
        return shared.options().node();
    }

    /** From memory, so that a slow disk does not make the host miss a poll. */
    @Override
    public Future<Host.Inventory> inventory() {
        List<RunKind> runs =
                shared.engines().oneWorks() ? List.of(RunKind.PROCESS, RunKind.CONTAINER) : List.of(RunKind.PROCESS);
        return Future.succeededFuture(new Host.Inventory(reading.total(), reading.usedByOthers(), runs, Feature.ALL));
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        Addresses host = address;
        return shared.thread().call(() -> instances.start(authority, assignments, host));
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        Addresses host = address;
        return shared.thread().call(() -> instances.stop(authority, berths, host));
    }

    @Override
    public Future<List<Sighting>> list(Authority authority) {
        Addresses host = address;
        return shared.thread().call(() -> instances.list(authority, host));
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return shared.thread().call(() -> instances.logs(berth, lines));
    }

    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return shared.thread().call(() -> instances.berths(authority));
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        return shared.thread()
                .call(() -> instances.workersOf(berths))
                .compose(workers -> metering.call(() -> meter.usage(workers)));
    }

    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return shared.thread().call(() -> instances.erase(authority, plots));
    }

    @Override
    public Future<Void> publish(Authority authority, NetworkMap map) {
        return shared.thread().call(() -> instances.publish(authority, map)).mapEmpty();
    }

    Future<?> close() {
        closed = true;
        Future<?> suspended = shared.options().stopping().withAgent()
                ? shared.thread().call(instances::suspend).compose(gone -> Future.fromCompletionStage(gone, context))
                : Future.succeededFuture();
        return suspended.eventually(() -> shared.thread().call(this::release));
    }

    /** The last task of the work thread, so nothing is started once the lock is gone. */
    private boolean release() throws IOException {
        shared.thread().close();
        chores.close();
        metering.close();
        shared.volumes().close();
        shared.engines().calls().close();
        shared.checks().close();
        data.close();
        return true;
    }

    private Future<?> seekEngine() {
        if (seeking.isComplete() && !closed) {
            Engines engines = shared.engines();
            seeking = Future.fromCompletionStage(engines.calls().submit(engines::refresh), context)
                    .onFailure(bug -> LOG.error("Cannot look for a container engine", bug))
                    .otherwiseEmpty();
        }
        return seeking;
    }

    private void measure() {
        if (measuring) return;
        measuring = true;
        shared.thread()
                .call(instances::workers)
                .compose(workers -> metering.call(() -> meter.sample(workers)))
                .compose(ours -> chores.call(() -> gauge.measure(ours)))
                .onComplete(done -> measuring = false)
                .onComplete(measured -> reading = measured, cause -> LOG.warn("Cannot measure this host", cause));
    }
}
