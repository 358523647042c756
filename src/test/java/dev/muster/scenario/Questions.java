package dev.muster.scenario;

import static dev.muster.scenario.World.taken;

import dev.muster.core.rehearsal.Drill;
import dev.muster.core.rehearsal.EveryLoss;
import dev.muster.model.FailureDomain;
import dev.muster.model.Impact;
import dev.muster.model.LossRanking;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import dev.muster.model.Supposition;
import dev.muster.model.WhatIf;
import java.util.List;
import java.util.stream.Stream;

/** Puts what-if questions to a world. */
final class Questions {
    static final int LIMIT = 1000;

    private Questions() {}

    static Supposition losing(String... choices) {
        return supposing(List.of(choices), List.of(), false, List.of(), List.of());
    }

    static Supposition draining(String choice) {
        return supposing(List.of(), List.of(choice), false, List.of(), List.of());
    }

    static Supposition supposing(
            List<String> lose, List<String> drain, boolean resume, List<Resource> add, List<Resource> apply) {
        return new WhatIf(lose, drain, resume, List.of(), List.of())
                .with(manifests(add.stream()), manifests(apply.stream()), List.of());
    }

    static Impact ask(World world, Supposition supposition) {
        return taken(ask(world, Principal.ADMINISTRATOR, supposition));
    }

    static Outcome<Impact> ask(World world, Principal asker, Supposition supposition) {
        return new Drill(world.rehearsal(), asker, supposition).run(LIMIT);
    }

    static Outcome<LossRanking> each(World world, Principal asker, String by) {
        return EveryLoss.of(world::rehearsal, asker, losing(), new FailureDomain(by))
                .then(losses -> {
                    while (!losses.isDone()) losses.tryNext();
                    return new Outcome.Ok<>(losses.ranking(LIMIT));
                });
    }

    private static List<Manifest> manifests(Stream<Resource> resources) {
        return resources.map(resource -> new Manifest(resource, List.of())).toList();
    }
}
