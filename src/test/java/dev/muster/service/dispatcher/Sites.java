package dev.muster.service.dispatcher;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.provider.Samples;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A provider whose clusters do at once what they are asked, unless they are told to hang or throw. */
final class Sites implements Provider {
    private final Map<String, Site> sites = new ConcurrentHashMap<>();

    Site named(String name) {
        return sites.computeIfAbsent(name, key -> new Site());
    }

    @Override
    public String name() {
        return "sites";
    }

    @Override
    public boolean selfReporting() {
        return false;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        return Future.succeededFuture();
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        return named(profile.cluster().name());
    }

    static final class Site implements ClusterLink {
        final Set<String> running = ConcurrentHashMap.newKeySet();
        final List<Runnable> held = new CopyOnWriteArrayList<>();
        final AtomicInteger calls = new AtomicInteger();
        final Set<Plot> volumes = ConcurrentHashMap.newKeySet();
        volatile NetworkMap map;
        volatile boolean hung;
        volatile boolean throwing;
        volatile boolean forgotten;
        volatile boolean handedOver;
        volatile long epoch;

        @Override
        public Future<Probe> poll() {
            return Future.failedFuture("the dispatcher never polls");
        }

        @Override
        public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
            epoch = authority.epoch();
            List<String> uids =
                    assignments.stream().map(each -> each.berth().uid()).toList();
            return answer(() -> {
                running.addAll(uids);
                return uids.stream().map(Samples::running).toList();
            });
        }

        @Override
        public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
            return answer(() -> {
                berths.forEach(each -> running.remove(each.uid()));
                return berths.stream()
                        .map(each -> Samples.shown(each.uid(), InstancePhase.STOPPED))
                        .toList();
            });
        }

        @Override
        public Future<Listing> list(Authority authority) {
            return answer(
                    () -> new Listing(running.stream().map(Samples::running).toList(), true, Set.of()));
        }

        @Override
        public Future<Outcome<String>> logs(Berth berth, int lines) {
            return answer(() -> new Outcome.Ok<>(lines + " lines of " + berth.uid()));
        }

        @Override
        public Future<Void> publish(Authority authority, NetworkMap published) {
            return answer(() -> map = published).mapEmpty();
        }

        @Override
        public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
            return answer(() -> {
                List<Plot> unused = plots.stream()
                        .filter(plot -> !running.contains(plot.name()))
                        .toList();
                unused.forEach(volumes::remove);
                return unused;
            });
        }

        @Override
        public void handOver() {
            handedOver = true;
        }

        @Override
        public void forget() {
            forgotten = true;
        }

        /** Answers the calls that hang, on the event loops that made them. */
        void release() {
            hung = false;
            held.forEach(Runnable::run);
        }

        private <T> Future<T> answer(Supplier<T> answer) {
            try {
                if (throwing) throw new IllegalStateException("a bug in the provider");
                if (!hung) return Future.succeededFuture(answer.get());
                Promise<T> late = Promise.promise();
                var loop = Vertx.currentContext();
                held.add(() -> loop.runOnContext(now -> late.tryComplete(answer.get())));
                return late.future();
            } finally {
                calls.incrementAndGet();
            }
        }
    }
}
