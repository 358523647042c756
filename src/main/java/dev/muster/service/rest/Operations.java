package dev.muster.service.rest;

import dev.muster.bus.Scans;
import dev.muster.core.Command;
import dev.muster.format.Verbs;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.Map;

/** Which handler answers each operation of the contract. A kind gets its usual operations by being a {@link Kind}. */
final class Operations {
    static final String HEALTH = "getHealth";

    private Operations() {}

    static Map<String, Call.Handler> byId(
            Vertx vertx,
            Backend backend,
            Limits limits,
            OpenStreams streams,
            EventStreams events,
            EndpointStreams endpointStreams,
            Metrics metrics) {
        var reading = new Reading(backend);
        var bodies = new Bodies(vertx, limits);
        var writing = new Writing(backend, bodies);
        var endpoints = new Endpoints(vertx, backend);
        var pages = new Pages(vertx);
        var handlers = new HashMap<String, Call.Handler>();
        for (Kind kind : Kind.values()) {
            String one = Spelling.of(kind);
            handlers.put("listAll" + one + "s", call -> reading.list(call, kind));
            handlers.put("list" + one + "s", call -> reading.list(call, kind));
            handlers.put("get" + one, call -> reading.get(call, kind));
            handlers.put("create" + one, call -> writing.create(call, kind));
            handlers.put("put" + one, call -> writing.put(call, kind));
            handlers.put("patch" + one, call -> writing.patch(call, kind));
            handlers.put("delete" + one, call -> writing.delete(call, kind));
        }
        for (Verbs.Verb verb : Verbs.ALL) handlers.put(verb.id(), call -> writing.action(call, verb));
        handlers.putAll(new OrkaRoutes(backend, bodies).byId());
        handlers.putAll(new MetadataRoutes(backend, bodies, limits).byId());
        handlers.putAll(new CloudRoutes(backend, bodies).byId());
        handlers.putAll(new TokenRoutes(backend, bodies).byId());
        handlers.putAll(new AuditRoutes(backend, bodies).byId());
        handlers.putAll(new ConsoleFiles(vertx).byId());
        handlers.putAll(new WhatIfRoutes(backend, bodies).byId());
        handlers.put("apply", writing::apply);
        handlers.put("plan", writing::plan);
        handlers.put("resumeFailover", call -> writing.bare(call, new Command.ResumeFailover()));
        handlers.put("explainWorkload", call -> reading.explain(call, Kind.WORKLOAD));
        handlers.put("explainInstance", call -> reading.explain(call, Kind.INSTANCE));
        handlers.put("getInstanceLogs", reading::logs);
        handlers.put("getInstanceUsage", reading::usage);
        handlers.put("getSummary", reading::summary);
        handlers.put("listMembers", reading::members);
        handlers.put("getTls", reading::tls);
        handlers.put("getBackup", new Backups(backend, limits)::send);
        handlers.put("listEvents", reading::events);
        handlers.put("streamEvents", events::open);
        handlers.put("listWorkloadEndpoints", endpoints::ofWorkload);
        handlers.put("listNamespaceEndpoints", endpoints::ofNamespace);
        handlers.put("streamWorkloadEndpoints", endpointStreams::open);
        handlers.put(HEALTH, call -> call.answer().text("ok\n"));
        handlers.put("getReadiness", new ReadinessProbe(backend)::answer);
        handlers.put("getMetrics", call -> metrics.serve(call, backend, streams.count()));
        handlers.put("getContract", pages::contract);
        handlers.put("getDocs", pages::docs);
        handlers.put("getDocsFile", pages::docsFile);
        var scans = new Scans();
        handlers.replaceAll((id, handler) -> Scans.include(id) ? inTurn(scans, handler) : handler);
        return handlers;
    }

    /** Nothing is read for a client that has left meanwhile. */
    private static Call.Handler inTurn(Scans scans, Call.Handler handler) {
        return call -> scans.run(
                call.holder(),
                () -> call.answer().isOpen() ? handler.answer(call).mapEmpty() : Future.succeededFuture());
    }
}
