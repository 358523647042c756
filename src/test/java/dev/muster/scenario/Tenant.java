package dev.muster.scenario;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.control.Prune;
import dev.muster.core.rehearsal.Forecast;
import dev.muster.core.rehearsal.MoveCheck;
import dev.muster.core.workload.Explainer;
import dev.muster.format.Json;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import dev.muster.model.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The administrator of one namespace, with a record of all that it has been told. */
final class Tenant {
    private static final Ownership PRUNING = new Ownership("git", true, true, true, false);

    final Principal principal;
    final List<String> told = new ArrayList<>();
    private final World world;
    private final String namespace;
    private int eventsRead;

    Tenant(World world, String namespace) {
        this.world = world;
        this.namespace = namespace;
        principal = new Principal(namespace + "-admin", namespace + "-admin", Role.ADMIN, List.of(namespace), null);
    }

    Outcome<Reply> ask(Command command) {
        Outcome<Reply> outcome = (MoveCheck.isNeededFor(command)
                        ? MoveCheck.obstacle(world.rehearsal(), (Command.Targeted) command, principal)
                                .<Outcome<Reply>>map(Outcome.Refused::new)
                        : Optional.<Outcome<Reply>>empty())
                .orElseGet(() -> world.ask(
                        command,
                        command instanceof Command.Put ? Terms.of(principal).under(PRUNING) : Terms.of(principal)));
        told.add(outcome.fold(Json::show, Json::show));
        return outcome;
    }

    /** Every tenant applies under the same owner's name, and prunes. */
    Forecast plan(Resource... documents) {
        List<Resource> all = List.of(documents);
        Prune prune = Prune.of(world.situation().fleet(), PRUNING, all, principal);
        Forecast forecast = Forecast.of(world.rehearsal(), principal, all, PRUNING, prune);
        forecast.steps().forEach(step -> told.add(step.reply().fold(Json::show, Json::show)));
        List.of(forecast.leftovers(), forecast.starts(), forecast.stops(), forecast.waiting(), forecast.warnings())
                .forEach(rows -> told.add(rows.toString()));
        return forecast;
    }

    /** Asks about the loss of each of its regions, and of one by name. */
    void wonder() {
        told.add(Questions.each(world, principal, "region").fold(Json::show, Json::show));
        told.add(Questions.ask(world, principal, Questions.losing("region=eu")).fold(Json::show, Json::show));
    }

    /** Reads its resources and its new events, and has each workload and instance explained. */
    void look() {
        for (Resource resource : own(Resource.class)) {
            told.add(Json.show(resource));
            if (resource.kind() == Kind.WORKLOAD || resource.kind() == Kind.INSTANCE)
                told.add(Explainer.explain(world.situation(), resource.kind(), resource.key())
                        .fold(Json::show, Json::show));
        }
        world.database.events.stream()
                .skip(eventsRead)
                .filter(event -> namespace.equals(event.namespace()))
                .forEach(event -> told.add(Json.show(event)));
        eventsRead = world.database.events.size();
    }

    <T extends Resource> List<T> own(Class<T> type) {
        return world.database.all(type).stream()
                .filter(resource -> resource.metadata().namespace().equals(namespace))
                .toList();
    }
}
