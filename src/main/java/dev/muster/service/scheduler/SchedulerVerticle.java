package dev.muster.service.scheduler;

import dev.muster.bus.Empty;
import dev.muster.bus.SchedulerBus;
import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Pool;
import dev.muster.model.HostPort;
import dev.muster.model.Scheduler;
import dev.muster.model.Settings;
import dev.muster.rpc.pki.ClientTls;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers the controller's inquiries: from its own copy of a pool, or through the process that has the pool. */
public final class SchedulerVerticle extends VerticleBase {
    private final Settings.Schedulers settings;
    private final Settings.Dial dial;
    private final @Nullable ClientTls tls;
    private final Map<String, Pool> pools = new HashMap<>();
    private final Map<String, RemoteScheduler> remotes = new HashMap<>();

    public SchedulerVerticle(Settings.Schedulers settings, Settings.Dial dial, @Nullable ClientTls tls) {
        this.tls = tls;
        this.settings = settings;
        this.dial = dial;
    }

    @Override
    public Future<?> start() {
        EventBus bus = vertx.eventBus();
        return Future.all(SchedulerBus.PLACE.serve(bus, this::answer), SchedulerBus.LINEUP.serve(bus, this::follow));
    }

    @Override
    public Future<?> stop() {
        return Future.join(remotes.values().stream().map(RemoteScheduler::close).toList());
    }

    private Future<Answer> answer(Inquiry inquiry) {
        return inquiry.address() != null
                ? remote(inquiry.scheduler(), inquiry.address()).answer(inquiry)
                : Future.succeededFuture(builtIn(inquiry.scheduler()).answer(inquiry));
    }

    private Future<Empty> follow(SchedulerBus.Lineup lineup) {
        var names = new HashSet<String>();
        for (Scheduler scheduler : lineup.schedulers()) {
            String name = scheduler.metadata().name();
            names.add(name);
            if (scheduler.spec().address() == null) builtIn(name);
            else remote(name, scheduler.spec().address());
        }
        pools.keySet().retainAll(names);
        for (String name : List.copyOf(remotes.keySet())) {
            if (!names.contains(name)) hangUp(name);
        }
        return Future.succeededFuture(Empty.VALUE);
    }

    private Pool builtIn(String name) {
        hangUp(name);
        return pools.computeIfAbsent(name, absent -> new Pool());
    }

    private RemoteScheduler remote(String name, HostPort address) {
        RemoteScheduler known = remotes.get(name);
        if (known != null && known.address().equals(address)) return known;
        hangUp(name);
        pools.remove(name);
        var remote = new RemoteScheduler(vertx, name, address, settings, dial, tls);
        remotes.put(name, remote);
        remote.probe();
        return remote;
    }

    private void hangUp(String name) {
        RemoteScheduler remote = remotes.remove(name);
        if (remote != null) remote.close();
    }
}
