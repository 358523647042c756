package dev.muster.service.rest;

import dev.muster.bus.Address;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.DispatcherBus;
import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.bus.TlsBus;
import dev.muster.format.Selectors;
import dev.muster.model.Berth;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.MemberList;
import dev.muster.model.Outcome;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.BiFunction;

/** The operations that change nothing, and answer once. */
record Reading(Backend backend) {
    /** A longer page is written out off the event loop. */
    private static final int SHORT_PAGE = 100;

    Future<?> get(Call call, Kind kind) {
        return backend.read(StoreBus.GET, new StoreBus.Lookup(kind, call.key(), call.purview()))
                .compose(resource -> call.answer().resource(200, resource));
    }

    Future<?> list(Call call, Kind kind) {
        Query query = call.query();
        String selector = query.text("selector");
        var wanted = new StoreBus.ListQuery(
                kind,
                call.namespace(),
                selector == null ? List.of() : Refusal.unless(Selectors.parse(selector)),
                query.name("workload"),
                query.name("cluster"),
                query.choice("phase"),
                query.count("limit"),
                query.text("cursor"),
                call.purview());
        return backend.read(StoreBus.LIST, wanted)
                .compose(page -> show(call, page, page.items().size()));
    }

    Future<?> events(Call call) {
        Query query = call.query();
        return backend.read(
                        StoreBus.EVENTS, EventStreams.filterOf(call).page(query.number("after"), query.count("limit")))
                .compose(page -> show(call, page, page.items().size()));
    }

    Future<?> summary(Call call) {
        return backend.ask("store", StoreBus.SUMMARY, call.purview())
                .compose(summary -> call.answer().json(200, summary));
    }

    Future<?> tls(Call call) {
        return backend.ask("store", TlsBus.FACTS, Empty.VALUE)
                .compose(facts -> call.answer().json(200, facts));
    }

    Future<?> members(Call call) {
        return backend.ask("store", StoreBus.ROLL, Empty.VALUE)
                .compose(roll -> call.answer().json(200, MemberList.of(roll)));
    }

    Future<?> explain(Call call, Kind kind) {
        return backend.ask("controller", ControllerBus.EXPLAIN, new ControllerBus.Explain(kind, call.key()))
                .map(Refusal::unless)
                .compose(explanation -> call.answer().json(200, explanation));
    }

    Future<?> logs(Call call) {
        int lines = call.query().count("lines");
        return enquire(call, DispatcherBus.LOGS, (cluster, berth) -> new DispatcherBus.LogQuery(cluster, berth, lines))
                .compose(call.answer()::text);
    }

    Future<?> usage(Call call) {
        return enquire(call, DispatcherBus.USAGE, DispatcherBus.UsageQuery::new)
                .compose(usage -> call.answer().json(200, usage));
    }

    private <Q, A> Future<A> enquire(Call call, Address<Q, Outcome<A>> address, BiFunction<String, Berth, Q> query) {
        return backend.read(StoreBus.GET, new StoreBus.Lookup(Kind.INSTANCE, call.key()))
                .map(Instance.class::cast)
                .compose(instance -> dispatcherOf(instance)
                        .compose(dispatcher -> backend.ask(
                                "dispatcher " + dispatcher,
                                address.of(dispatcher),
                                query.apply(instance.spec().clusterUid(), Berth.of(instance)))))
                .map(Refusal::unless);
    }

    private Future<String> dispatcherOf(Instance instance) {
        Key key = instance.spec().clusterKey();
        return backend.read(StoreBus.GET, new StoreBus.Lookup(Kind.CLUSTER, key))
                .map(cluster -> {
                    String dispatcher = ((Cluster) cluster).status().homeDispatcher();
                    if (dispatcher != null) return dispatcher;
                    throw new Refusal(
                            ErrorCode.CLUSTER_NOT_ANSWERING,
                            "Cluster " + key + " has no dispatcher to ask.",
                            "Try again when the cluster is Ready.");
                });
    }

    private Future<?> show(Call call, Object page, int items) {
        return items <= SHORT_PAGE ? call.answer().json(200, page) : call.answerAtLength(200, page);
    }
}
