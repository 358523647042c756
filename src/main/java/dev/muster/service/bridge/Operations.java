package dev.muster.service.bridge;

import dev.muster.bus.Asker;
import dev.muster.bus.BodyReading;
import dev.muster.bus.Scans;
import dev.muster.format.Verbs;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** All that a client can send to. Each address is the prefix and the id of an operation of the REST API. */
final class Operations {
    static final String PREFIX = "muster.";
    private static final Set<Kind> KINDS = Set.of(Kind.CLUSTER, Kind.WORKLOAD, Kind.INSTANCE);

    private Operations() {}

    static Map<String, Call.Handler> byAddress(Vertx vertx, Asker asker) {
        var reading = new Reading(vertx, asker);
        var writing = new Writing(vertx, asker, new BodyReading(vertx));
        var handlers = new HashMap<String, Call.Handler>();
        for (Kind kind : KINDS) {
            String one = Spelling.of(kind);
            handlers.put("list" + one + "s", call -> reading.list(call, kind));
            handlers.put("get" + one, call -> reading.get(call, kind));
            if (kind != Kind.INSTANCE) handlers.put("create" + one, call -> writing.create(call, kind));
            handlers.put("put" + one, call -> writing.put(call, kind));
            handlers.put("patch" + one, call -> writing.patch(call, kind));
            handlers.put("delete" + one, call -> writing.delete(call, kind));
        }
        for (Verbs.Verb verb : Verbs.ALL) {
            if (KINDS.contains(verb.kind())) handlers.put(verb.id(), call -> writing.action(call, verb));
        }
        handlers.put("apply", writing::apply);
        handlers.put("plan", writing::plan);
        handlers.put("explainWorkload", call -> reading.explain(call, Kind.WORKLOAD));
        handlers.put("explainInstance", call -> reading.explain(call, Kind.INSTANCE));
        handlers.put("listEvents", reading::events);
        var scans = new Scans();
        handlers.replaceAll((id, handler) ->
                Scans.include(id) ? call -> scans.run(call.holder(), () -> handler.answer(call)) : handler);
        return handlers.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(entry -> PREFIX + entry.getKey(), Map.Entry::getValue));
    }
}
