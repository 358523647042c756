package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Keeper;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The project's servers. The mark is in their metadata, which a member cannot filter by, so all are read. */
final class Servers {
    private final Project project;
    private Set<String> lastListed = Set.of();
    private Set<String> lastInError = Set.of();

    Servers(Project project) {
        this.project = project;
    }

    /** Nova silently leaves out the servers of a cell that is down. So one that was listed is gone only when Nova says so by its id. */
    Future<List<Machine>> list() {
        return project.list(Service.NOVA, "/servers/detail", "servers").compose(listed -> {
            var servers = new LinkedHashMap<String, JsonNode>();
            listed.forEach(server -> servers.put(server.required("id").asText(), server));
            var unsure = new LinkedHashSet<>(lastListed);
            unsure.removeAll(servers.keySet());
            // A listing lacks the fault of a server that reached no host.
            servers.values().stream()
                    .filter(Servers::lacksFault)
                    .map(server -> Named.of(server).id())
                    .forEach(unsure::add);
            unsure.forEach(servers::remove);
            List<Future<Optional<JsonNode>>> missing =
                    unsure.stream().map(this::find).toList();
            return Future.all(missing).map(all -> {
                missing.forEach(found -> found.result()
                        .ifPresent(server -> servers.put(Named.of(server).id(), server)));
                List<Machine> machines = servers.values().stream()
                        .flatMap(server -> machine(server).stream())
                        .toList();
                lastInError = servers.values().stream()
                        .filter(server -> state(server) == Machine.State.FAILED)
                        .map(server -> Named.of(server).id())
                        .collect(Collectors.toSet());
                lastListed = machines.stream().map(Machine::id).collect(Collectors.toSet());
                return machines;
            });
        });
    }

    Future<Void> create(ServerOrder order) {
        return project.send(order.call())
                .map(answer -> {
                    if (answer.status() == Answer.NOT_ACCEPTABLE)
                        throw CloudFault.invalid(
                                "This Nova is older than Stein, and cannot make volumes of a type. Ask for no storage.");
                    return answer.ok();
                })
                .mapEmpty();
    }

    /** Each way of being off has its own way back. */
    Future<Void> start(Machine machine) {
        return find(machine.id()).recover(Keeper::beforeAnyChange).compose(found -> {
            String status = found.map(server -> server.path("status").asText()).orElse("gone");
            String action = switch (status) {
                case "SHUTOFF" -> "os-start";
                case "PAUSED" -> "unpause";
                case "SUSPENDED" -> "resume";
                case "SHELVED", "SHELVED_OFFLOADED" -> "unshelve";
                default ->
                    throw new CloudFault(
                            CloudFault.Sort.BUSY, "Machine %s is %s by now.".formatted(machine.name(), status));
            };
            return act(machine, new JsonObject().putNull(action))
                    .map(Answer::ok)
                    .mapEmpty();
        });
    }

    Future<Void> delete(Machine machine) {
        return project.delete(Service.NOVA, path(machine.id()));
    }

    Future<Optional<String>> console(Machine machine, int lines) {
        return act(machine, JsonObject.of("os-getConsoleOutput", JsonObject.of("length", lines)))
                .map(answer -> answer.status() == Answer.NOT_IMPLEMENTED
                        ? Optional.empty()
                        : Optional.of(answer.ok().json().path("output").asText("")));
    }

    private Future<Optional<JsonNode>> find(String id) {
        return project.get(Service.NOVA, path(id))
                .map(answer ->
                        answer.status() == Answer.NOT_FOUND ? Optional.empty() : Optional.of(answer.part("server")));
    }

    private Future<Answer> act(Machine machine, JsonObject action) {
        return project.send(Service.NOVA, HttpMethod.POST, path(machine.id()) + "/action", action);
    }

    /** Nova records a fault a moment after the error, so one without its fault gets until the next listing. */
    private Optional<Machine> machine(JsonNode server) {
        if (server.path("status").asText().endsWith("DELETED")) return Optional.empty();
        boolean awaitsFault =
                lacksFault(server) && !lastInError.contains(Named.of(server).id());
        Machine.State state = awaitsFault ? Machine.State.BUILDING : state(server);
        String fault = server.path("fault").path("message").asText("no reason is given.");
        Named named = Named.of(server);
        return markOf(server)
                .map(mark -> new Machine(
                        named.id(),
                        named.name(),
                        mark,
                        state,
                        privateIp(server),
                        state == Machine.State.FAILED ? "Nova reports an error: " + fault : ""));
    }

    private static Optional<MachineMark> markOf(JsonNode server) {
        return MachineMark.parse(server.path("metadata").path(MachineMark.KEY).asText());
    }

    private static boolean lacksFault(JsonNode server) {
        return state(server) == Machine.State.FAILED
                && !server.has("fault")
                && markOf(server).isPresent();
    }

    private static Machine.State state(JsonNode server) {
        String task = server.path("OS-EXT-STS:task_state").asText("");
        if (task.endsWith("deleting")) return Machine.State.DELETING;
        return switch (server.path("status").asText()) {
            case "ACTIVE", "MIGRATING", "PASSWORD", "VERIFY_RESIZE" -> Machine.State.RUNNING;
            case "SHUTOFF", "PAUSED", "SUSPENDED", "SHELVED", "SHELVED_OFFLOADED" ->
                task.isEmpty() ? Machine.State.OFF : Machine.State.BUILDING;
            case "ERROR" -> Machine.State.FAILED;
            default -> Machine.State.BUILDING;
        };
    }

    private static @Nullable String privateIp(JsonNode server) {
        return server.path("addresses")
                .valueStream()
                .flatMap(JsonNode::valueStream)
                .filter(address -> !address.path("OS-EXT-IPS:type").asText().equals("floating"))
                .min(Comparator.comparingInt(address -> address.path("version").asInt()))
                .map(address -> address.path("addr").asText())
                .orElse(null);
    }

    private static String path(String id) {
        return "/servers/" + Project.encode(id);
    }
}
