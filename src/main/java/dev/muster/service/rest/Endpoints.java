package dev.muster.service.rest;

import dev.muster.bus.StoreBus;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Problem;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;

/** Reads ready endpoints from the store. A list is whole or it fails, since a balancer would drop what a part leaves out. */
record Endpoints(Vertx vertx, Backend backend) {
    static final int MOST_READ = 100_000;

    private static final int PAGE = 5000;
    private static final Comparator<ReadyEndpoint> ORDER = Comparator.comparing(ReadyEndpoint::workload)
            .thenComparingInt(ReadyEndpoint::index)
            .thenComparing(ReadyEndpoint::instance)
            .thenComparing(ReadyEndpoint::name);

    Future<?> ofWorkload(Call call) {
        Key key = call.key();
        var view = EndpointView.of(call, key.name());
        return backend.read(StoreBus.GET, new StoreBus.Lookup(Kind.WORKLOAD, key))
                .compose(exists -> answer(call, view));
    }

    Future<?> ofNamespace(Call call) {
        return answer(call, EndpointView.of(call, null));
    }

    /**
     * A workload that does not exist has none. The instances are read first, so that the version of each is on record
     * in the workload that is read after them.
     */
    Future<EndpointView.Listed> read(EndpointView view) {
        var serving = new HashMap<String, List<Instance>>();
        var found = new ArrayList<ReadyEndpoint>();
        Consumer<Resource> takeInstance = resource -> {
            if (resource instanceof Instance instance
                    && instance.status().ready()
                    && !instance.status().endpoints().isEmpty())
                serving.computeIfAbsent(instance.spec().workload(), name -> new ArrayList<>())
                        .add(instance);
        };
        Consumer<Resource> takeWorkload =
                workload -> serving.getOrDefault(workload.key().name(), List.of())
                        .forEach(instance -> ReadyEndpoint.of((Workload) workload, instance).stream()
                                .filter(view::shows)
                                .forEach(found::add));
        return each(Kind.INSTANCE, view, takeInstance)
                .compose(revision ->
                        (serving.isEmpty() ? Future.succeededFuture() : workloads(view, takeWorkload)).map(revision))
                .compose(revision -> vertx.executeBlocking(
                        () -> new EndpointView.Listed(
                                found.stream().sorted(ORDER).toList(), revision),
                        false));
    }

    Future<byte[]> json(EndpointView view, EndpointView.Listed list) {
        return vertx.executeBlocking(() -> view.json(list), false);
    }

    private Future<?> answer(Call call, EndpointView view) {
        return read(view)
                .compose(list -> json(view, list))
                .compose(json -> call.answer().bytes(200, Answer.JSON, json));
    }

    private Future<?> workloads(EndpointView view, Consumer<Resource> take) {
        if (view.workload() == null) return each(Kind.WORKLOAD, view, take);
        return backend.findWorkload(new Key(view.namespace(), view.workload())).map(found -> {
            found.ifPresent(take);
            return found;
        });
    }

    /** Gives the revision of the first page. */
    private Future<Long> each(Kind kind, EndpointView view, Consumer<Resource> take) {
        String phase = kind == Kind.INSTANCE ? Spelling.of(InstancePhase.RUNNING) : null;
        var query = new StoreBus.ListQuery(kind, view.namespace(), List.of(), view.workload(), null, phase, PAGE, null);
        var tooMany = new Problem(
                ErrorCode.TOO_LARGE,
                "There are more than " + MOST_READ + " " + kind.plural()
                        + " behind this list of endpoints, which has no pages.",
                "Ask for those of one workload, or read the instances page by page.");
        return backend.readAll(query, MOST_READ, tooMany, take);
    }
}
