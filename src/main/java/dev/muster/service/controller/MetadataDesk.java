package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.MetadataBus;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.Writes;
import dev.muster.core.application.Briefings;
import dev.muster.core.workload.MetricsKeys;
import dev.muster.model.Application;
import dev.muster.model.Briefing;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Origin;
import dev.muster.model.Outcome;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves {@link MetadataBus} for one term. A reader that waits is woken only by a commit about its own application. */
final class MetadataDesk {
    private static final int MOST_WAITING = 1000;
    private static final int MOST_FOR_ONE_APPLICATION = 500;

    private final Vertx vertx;
    private final Term term;
    private final Map<Key, Set<Reader>> waiting = new HashMap<>();
    private final Map<String, Reader> byTicket = new HashMap<>();

    private record Reader(MetadataBus.Read read, Promise<Outcome<Briefing>> answer) {}

    MetadataDesk(Vertx vertx, Term term) {
        this.vertx = vertx;
        this.term = term;
    }

    Future<Outcome<Empty>> check(MetadataBus.Caller caller) {
        return Future.succeededFuture(admit(caller).then(application -> new Outcome.Ok<>(Empty.VALUE)));
    }

    /** Otherwise an instance that keeps crashing would use up its application's share of waits. */
    Future<Outcome<Empty>> leave(String ticket) {
        Reader reader = byTicket.get(ticket);
        if (reader != null)
            reader.answer().tryComplete(new Outcome.Refused<>(Troubles.unavailable("The caller has gone.")));
        return Future.succeededFuture(new Outcome.Ok<>(Empty.VALUE));
    }

    Future<Outcome<Briefing>> read(MetadataBus.Read read) {
        Outcome<Briefing> now = brief(read.caller());
        if (isNews(read, now) || read.patience().isZero()) return onceStored(now);
        Key application = admit(read.caller()).fold(Application::key, problem -> Key.global(""));
        if (byTicket.size() >= MOST_WAITING
                || waiting.getOrDefault(application, Set.of()).size() >= MOST_FOR_ONE_APPLICATION)
            return Troubles.refuse(
                    Troubles.overloaded("Too many instances are waiting for a change; read without waiting."));
        var reader = new Reader(read, Promise.promise());
        byTicket.put(read.ticket(), reader);
        waiting.computeIfAbsent(application, key -> new LinkedHashSet<>()).add(reader);
        long timer = vertx.setTimer(
                Math.max(1, read.patience().toMillis()), id -> reader.answer().tryComplete(brief(read.caller())));
        return reader.answer().future().compose(answer -> {
            vertx.cancelTimer(timer);
            byTicket.remove(read.ticket());
            waiting.computeIfPresent(
                    application, (key, others) -> others.remove(reader) && others.isEmpty() ? null : others);
            return onceStored(answer);
        });
    }

    Future<Outcome<Reply>> publish(MetadataBus.Publish publish) {
        return submit(
                publish.caller(),
                publish.origin(),
                publish.idempotency(),
                application -> new Outcome.Ok<>(
                        new Command.Publish(application.key(), publish.caller().alias(), publish.values())));
    }

    Future<Outcome<Reply>> push(MetadataBus.Push push) {
        return submit(
                push.caller(),
                Origin.SERVER,
                null,
                application -> Briefings.instanceOf(
                                term.controller().situation().fleet(),
                                application,
                                push.caller().alias(),
                                push.instance())
                        .then(instance -> new Outcome.Ok<>(new Command.PushMetrics(instance, push.metrics()))));
    }

    Future<Outcome<Empty>> checkInstance(MetadataBus.InstanceCaller caller) {
        return Future.succeededFuture(admitInstance(caller).then(instance -> new Outcome.Ok<>(Empty.VALUE)));
    }

    Future<Outcome<Reply>> pushOwn(MetadataBus.OwnPush push) {
        return admitInstance(push.caller())
                .fold(
                        instance -> term.writer()
                                .write(new ControllerBus.Write(
                                        new Command.PushMetrics(instance, push.metrics()),
                                        Terms.of("instance " + instance),
                                        null)),
                        Troubles::refuse);
    }

    void committed(Writes writes) {
        if (waiting.isEmpty()) return;
        var touched = new HashSet<Key>();
        for (Writes.Saved saved : writes.saved()) {
            Metadata metadata = saved.resource().metadata();
            String application = saved.resource() instanceof Application
                    ? metadata.name()
                    : metadata.labels().get(Application.LABEL);
            if (application != null) touched.add(new Key(metadata.namespace(), application));
        }
        // An instance that is removed changes its workload's status, which is among those saved.
        writes.removed().stream()
                .filter(gone -> gone.kind() == Kind.APPLICATION)
                .forEach(gone -> touched.add(gone.key()));
        var briefings = new HashMap<MetadataBus.Caller, Outcome<Briefing>>();
        for (Reader reader : touched.stream()
                .flatMap(key -> waiting.getOrDefault(key, Set.of()).stream())
                .toList()) {
            Outcome<Briefing> now = briefings.computeIfAbsent(reader.read().caller(), this::brief);
            if (isNews(reader.read(), now)) reader.answer().tryComplete(now);
        }
    }

    void close(String why) {
        waiting.values().stream()
                .flatMap(Set::stream)
                .toList()
                .forEach(reader -> reader.answer().tryComplete(new Outcome.Refused<>(Troubles.unavailable(why))));
    }

    private Future<Outcome<Reply>> submit(
            MetadataBus.Caller caller,
            Origin origin,
            ControllerBus.@Nullable Idempotency idempotency,
            Function<Application, Outcome<Command>> command) {
        return admit(caller)
                .then(command)
                .fold(
                        admitted -> term.writer()
                                .write(new ControllerBus.Write(
                                        admitted,
                                        Terms.of("application " + caller.applicationId())
                                                .from(origin),
                                        idempotency)),
                        Troubles::refuse);
    }

    /** The controller's memory runs ahead of the database, and nobody may be told what could still be lost. */
    private Future<Outcome<Briefing>> onceStored(Outcome<Briefing> answer) {
        if (answer instanceof Outcome.Refused<Briefing>) return Future.succeededFuture(answer);
        return term.observe(List.of())
                .map(answer)
                .otherwise(cause -> new Outcome.Refused<>(Troubles.unavailable(String.valueOf(cause.getMessage()))));
    }

    private Outcome<Briefing> brief(MetadataBus.Caller caller) {
        return admit(caller)
                .then(application -> Briefings.brief(term.controller().situation(), application, caller.alias()));
    }

    private Outcome<Application> admit(MetadataBus.Caller caller) {
        return Briefings.admit(
                term.controller().situation().fleet(),
                caller.applicationId(),
                caller.key().text());
    }

    private Outcome<Key> admitInstance(MetadataBus.InstanceCaller caller) {
        return MetricsKeys.admit(
                term.controller().situation(), caller.instance(), caller.key().text());
    }

    private static boolean isNews(MetadataBus.Read read, Outcome<Briefing> now) {
        return now.fold(briefing -> !briefing.version().equals(read.after()), problem -> true);
    }
}
