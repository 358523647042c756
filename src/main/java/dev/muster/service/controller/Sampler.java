package dev.muster.service.controller;

import dev.muster.bus.DispatcherBus;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.Autoscaler;
import dev.muster.model.Berth;
import io.vertx.core.eventbus.EventBus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asks the dispatchers what autoscaled instances use. Each has one survey out at a time. */
final class Sampler {
    private final EventBus bus;
    private final Term term;
    private final Set<String> out = new HashSet<>();
    private Instant due = Instant.EPOCH;

    Sampler(EventBus bus, Term term) {
        this.bus = bus;
        this.term = term;
    }

    void tick(Instant now) {
        if (now.isBefore(due)) return;
        Situation situation = term.controller().situation();
        due = now.plus(situation.policy().applications().scalingInterval());
        var byDispatcher = new HashMap<String, Map<String, List<Berth>>>();
        Autoscaler.toMeasure(situation.fleet()).forEach(instance -> {
            String dispatcher = situation.fleet().clusterOf(instance).status().homeDispatcher();
            if (dispatcher != null && !out.contains(dispatcher))
                byDispatcher
                        .computeIfAbsent(dispatcher, name -> new LinkedHashMap<>())
                        .computeIfAbsent(instance.spec().clusterUid(), uid -> new ArrayList<>())
                        .add(Berth.of(instance));
        });
        byDispatcher.forEach((dispatcher, berths) -> {
            out.add(dispatcher);
            DispatcherBus.SURVEY
                    .of(dispatcher)
                    .ask(bus, new DispatcherBus.Survey(berths))
                    .onSuccess(seen -> seen.forEach(term::note))
                    .onComplete(done -> out.remove(dispatcher));
        });
    }
}
