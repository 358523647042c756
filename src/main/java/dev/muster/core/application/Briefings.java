package dev.muster.core.application;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Application;
import dev.muster.model.Briefing;
import dev.muster.model.ComponentSpec;
import dev.muster.model.Confidential;
import dev.muster.model.ErrorCode;
import dev.muster.model.Expose;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Membership;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.PublishedValues;
import dev.muster.model.ReadyEndpoint;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/** The decisions of the metadata service: whom a key admits, what a part is told, and what it may publish. */
public final class Briefings {
    private Briefings() {}

    /** An unknown id is refused like a wrong key, so that nobody learns which applications there are. */
    public static Outcome<Application> admit(Fleet fleet, String id, String key) {

        return fleet.library()
                .applicationWithId(id)
                .filter(application -> Values.of(fleet, application)
                        .map(values -> values.get(Membership.KEY))
                        .filter(own -> own.matches(key))
                        .isPresent())
                .<Outcome<Application>>map(Outcome.Ok::new)
                .orElseGet(
                        () -> new Outcome.Refused<>(
                                new Problem(
                                        ErrorCode.UNAUTHENTICATED,
                                        "That is not the key of an application with this id.",
                                        "Send `Authorization: Bearer $MUSTER_APPLICATION_KEY`. After a rotation, only new instances have it.")));
    }

    public static Outcome<Briefing> brief(Situation situation, Application application, String partId) {
        return find(situation, application, partId).then(part -> {
            Map<String, Confidential> all =
                    Values.of(situation.fleet(), application).orElse(Map.of());
            var dependencies = new TreeMap<String, Briefing.Dependency>();
            part.scope()
                    .before(part)
                    .filter(earlier ->
                            !earlier.scope().isLeaving() || part.scope().isLeaving())
                    .collect(Collectors.groupingBy(earlier -> earlier.part().alias()))
                    .forEach((alias, copies) -> dependencies.put(alias, dependency(situation.fleet(), all, copies)));
            var payload = new TreeMap<>(part.part().definition().payload());
            SortedMap<String, String> own = Values.publishedBy(all, part);
            String version = UUID.nameUUIDFromBytes(
                            List.of(payload, own, dependencies).toString().getBytes(StandardCharsets.UTF_8))
                    .toString();
            return new Outcome.Ok<>(
                    new Briefing(version, application.metadata().name(), partId, payload, own, dependencies));
        });
    }

    public static Decision publish(
            Situation situation, Application application, String partId, PublishedValues published) {
        return find(situation, application, partId)
                .fold(part -> publish(situation, application, part, published.values()), Decision::refuse);
    }

    private static Decision publish(
            Situation situation, Application application, ComponentMonitor part, Map<String, Confidential> values) {
        String partId = part.draft().id;
        if (part.part().workload() == null)
            return Decision.conflict(
                    "%s is external, so it publishes nothing.".formatted(partId), "Put the values in its payload.");
        List<String> exports = part.part().definition().exports();
        if (!exports.containsAll(values.keySet()))
            return Decision.refuse(Problem.invalid(
                    "values",
                    "has a key that %s does not export; its keys are %s".formatted(partId, exports),
                    "Add the key to the component's exports."));
        Decision stored = Values.publish(situation, application, partId, values);
        return new Decision(
                stored.changes(),
                stored.reply().then(reply -> new Outcome.Ok<>(new Reply(reply.effect(), null, List.of()))));
    }

    /** The instance, if it is one of that part. */
    public static Outcome<Key> instanceOf(Fleet fleet, Application application, String partId, String name) {
        var key = new Key(application.metadata().namespace(), name);
        return fleet.instance(key)
                        .filter(instance -> instance.workloadKey().equals(application.workloadOf(partId)))
                        .flatMap(fleet::workloadOf)
                        .filter(workload -> application.key().equals(workload.application()))
                        .isPresent()
                ? new Outcome.Ok<>(key)
                : new Outcome.Refused<>(new Problem(
                        ErrorCode.NOT_FOUND,
                        "%s has no instance %s.".formatted(partId, name),
                        "Send $MUSTER_INSTANCE."));
    }

    private static Outcome<ComponentMonitor> find(Situation situation, Application application, String partId) {
        return new Look(situation, application, Resolver.topologyOf(situation.fleet(), application))
                .root
                .components()
                .filter(part -> part.draft().id.equals(partId))
                .findFirst()
                .<Outcome<ComponentMonitor>>map(Outcome.Ok::new)
                .orElseGet(() -> new Outcome.Refused<>(new Problem(
                        ErrorCode.NOT_FOUND,
                        "Application %s has no component %s.".formatted(application.key(), partId),
                        "Use $MUSTER_ALIAS.")));
    }

    /** Of several group instances, the first that has a value gives it. */
    private static Briefing.Dependency dependency(
            Fleet fleet, Map<String, Confidential> all, List<ComponentMonitor> copies) {
        ComponentSpec definition = copies.get(0).part().definition();
        var values = new TreeMap<String, String>();
        HostPort external = definition.external();
        if (external == null)
            copies.forEach(copy -> Values.publishedBy(all, copy).forEach(values::putIfAbsent));
        // Nobody runs an external component, so what it exports comes from its payload.
        else
            definition.exports().stream()
                    .filter(definition.payload()::containsKey)
                    .forEach(key -> values.putIfAbsent(key, definition.payload().get(key)));
        List<Briefing.Address> addresses = external != null
                ? List.of(new Briefing.Address("external", external.host(), external.port(), Expose.PUBLIC, null))
                : copies.stream()
                        .flatMap(copy -> copy.workload().stream())
                        .flatMap(workload -> fleet.instancesOf(workload).stream()
                                .flatMap(instance -> ReadyEndpoint.of(workload, instance).stream()))
                        .map(ready -> new Briefing.Address(
                                ready.name(), ready.host(), ready.port(), ready.expose(), ready.cluster()))
                        .toList();
        return new Briefing.Dependency(
                copies.stream().anyMatch(copy -> copy.draft().isActive()), definition.hostName(), addresses, values);
    }
}
