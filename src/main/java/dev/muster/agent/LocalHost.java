package dev.muster.agent;

import dev.muster.agent.disk.DataFolder;
import dev.muster.agent.process.Census;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Outcome;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.hosts.Host;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This machine as a {@link Host}. Call it from the event loop: it hands all that blocks to threads of its own. */
final class LocalHost implements Host {
    private static final Logger LOG = LoggerFactory.getLogger(LocalHost.class);
    private static final Duration MEASURE_EVERY = Duration.ofSeconds(10);

    private final Context context;
    private final Supervisor.Shared shared;

    /** For measuring and deleting, which may take long and must not hold up supervision. */
    private final WorkThread chores;

    private final DataFolder data;
    private final Instances instances;
    private final Gauge gauge;
    private Host.Inventory inventory;
    private boolean measuring;
    private String address;

    /** Runs on the work thread. */
    private LocalHost(Context context, Supervisor.Shared shared, WorkThread chores, DataFolder data)
            throws IOException {
        AgentOptions options = shared.options();
        this.context = context;
        this.shared = shared;
        this.chores = chores;
        this.data = data;
        this.address = Objects.requireNonNullElse(options.advertise(), "127.0.0.1");
        this.instances = new Instances(shared, data, () -> chores.run(data::sweep));
        this.gauge = new Gauge(options.data(), options.limits());
        instances.resume();
        this.inventory = gauge.measure(instances.processes());
    }

    /** Locks the data directory and resumes the instances in it. The environment is the agent's own. */
    static Future<LocalHost> open(Context context, AgentOptions options, Map<String, String> environment) {
        var thread = new WorkThread(context, "agent-work");
        var chores = new WorkThread(context, "agent-chores");
        var shared = new Supervisor.Shared(
                options, environment, thread, new Ports(), new Checks(context, thread), new Census());
        var owner = new DataFolder.Owner(
                options.cluster().namespace(), options.cluster().name(), options.node());
        return thread.call(() -> {
                    DataFolder data = DataFolder.open(options.data(), owner);
                    try {
                        return new LocalHost(context, shared, chores, data);
                    } catch (IOException | RuntimeException unusable) {
                        thread.close();
                        data.close();
                        throw unusable;
                    }
                })
                .onSuccess(host -> context.owner().setPeriodic(MEASURE_EVERY.toMillis(), timer -> host.measure()))
                .onFailure(cause -> List.of(thread, chores).forEach(WorkThread::close));
    }

    /** The address from which this host reaches Muster. Endpoints carry it, unless another was given. */
    void reachesMusterFrom(String local) {
        address = Objects.requireNonNullElse(shared.options().advertise(), local);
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
        return Future.succeededFuture(inventory);
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        String host = address;
        return shared.thread().call(() -> instances.start(authority, assignments, host));
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        String host = address;
        return shared.thread().call(() -> instances.stop(authority, berths, host));
    }

    @Override
    public Future<List<Sighting>> list(Authority authority) {
        String host = address;
        return shared.thread().call(() -> instances.list(authority, host));
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return shared.thread().call(() -> instances.logs(berth, lines));
    }

    Future<?> close() {
        Future<?> suspended = shared.options().stopsInstances()
                ? shared.thread().call(instances::suspend).compose(gone -> Future.fromCompletionStage(gone, context))
                : Future.succeededFuture();
        return suspended.eventually(() -> shared.thread().call(this::release));
    }

    /** The last task of the work thread, so nothing is started once the lock is gone. */
    private boolean release() throws IOException {
        shared.thread().close();
        chores.close();
        shared.checks().close();
        data.close();
        return true;
    }

    private void measure() {
        if (measuring) return;
        measuring = true;
        shared.thread()
                .call(instances::processes)
                .compose(ours -> chores.call(() -> gauge.measure(ours)))
                .onComplete(done -> measuring = false)
                .onComplete(measured -> inventory = measured, cause -> LOG.warn("Cannot measure this host", cause));
    }
}
