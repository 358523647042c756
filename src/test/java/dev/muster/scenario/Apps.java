package dev.muster.scenario;

import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.model.Application;
import dev.muster.model.ApplicationStatus;
import dev.muster.model.Autoscale;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.PartPhase;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shorthand for stories about one application, {@code shop}. */
record Apps(World world) {
    static final Key SHOP = World.key("shop");

    /** A component that is defined in place, and needs a tenth of a core. */
    static String part(String alias, String more) {
        return "{alias: %s, %s%s%s}"
                .formatted(
                        alias,
                        more.contains("run:")
                                ? ""
                                : "run: {process: {command: [one]}, ports: [{name: http}], stop: {delay: 0s}}, ",
                        more.contains("resources:") ? "" : "resources: {cpu: 100m}, ",
                        more);
    }

    static String components(String... parts) {
        return "components: ["
                + Stream.of(parts)
                        .map(part -> part.startsWith("{") ? part : part(part, ""))
                        .collect(Collectors.joining(", "))
                + "]";
    }

    static String order(String behaviour, String... chains) {
        return ", dependencies: {terminationBehaviour: terminate-%s, startupOrders: [%s]}"
                .formatted(
                        behaviour,
                        Stream.of(chains)
                                .map(chain -> "{aliases: [" + chain + "]}")
                                .collect(Collectors.joining(", ")));
    }

    static Command put(String spec) {
        return World.put(Kind.APPLICATION, "shop", spec);
    }

    Apps deploy(String spec) {
        world.accepted(put(spec));
        return this;
    }

    Application stored() {
        return world.database.find(Application.class, SHOP).orElseThrow();
    }

    PartPhase phase() {
        return stored().status().phase();
    }

    ApplicationStatus.Part part(String id) {
        return stored().status().parts().stream()
                .filter(part -> part.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** The parts, in the order of the events of these types after that many events. */
    List<String> story(int after, EventType... types) {
        return world.database.events.stream()
                .skip(after)
                .filter(event -> List.of(types).contains(event.type()))
                .map(event -> event.data().part() != null
                        ? event.data().part()
                        : event.data().workload() != null
                                ? event.data().workload().substring("shop.".length())
                                : "shop")
                .toList();
    }

    int now() {
        return world.database.events.size();
    }

    /** Every ready instance of the workload pushes its share of the load, every five seconds for that long. */
    void load(Map<String, Double> totals, int seconds) {
        for (int second = 0; second < seconds; second += 5) {
            totals.forEach((prefix, total) -> {
                List<Instance> ready = world.database.all(Instance.class).stream()
                        .filter(instance -> instance.status().ready()
                                && (instance.spec().workload() + ".").startsWith(prefix + "."))
                        .toList();
                world.atOnce(
                        ready.stream()
                                .<Command>map(instance -> new Command.PushMetrics(
                                        instance.key(), Map.of(Autoscale.REQUESTS, total / ready.size())))
                                .toList(),
                        Terms.of("test"));
            });
            world.advanceSeconds(5);
        }
    }

    List<String> scalings() {
        return world.database.events.stream()
                .filter(event -> event.type() == EventType.WORKLOAD_SCALED || event.type() == EventType.GROUP_SCALED)
                .map(Event::message)
                .toList();
    }
}
