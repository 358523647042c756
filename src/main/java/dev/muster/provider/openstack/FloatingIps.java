package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.PublicAddress;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.Keeper;
import dev.muster.provider.cloud.Remembered;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The project's floating IPs. The mark is their description, which is the only text that every Neutron takes as it makes one. */
final class FloatingIps {
    private final Project project;
    private final Remembered<Boolean> offered;
    private final Map<String, Future<?>> lastCalls = new HashMap<>();

    FloatingIps(Project project) {
        this.project = project;
        offered = new Remembered<>(() -> project.list(Service.NEUTRON, "/extensions", "extensions")
                .map(all -> all.stream()
                        .anyMatch(extension -> extension.path("alias").asText().equals("router"))));
    }

    /** Neutron shows an administrator the things of all projects. */
    static boolean belongsTo(JsonNode thing, String projectId) {
        return thing.path("project_id").asText(thing.path("tenant_id").asText()).equals(projectId);
    }

    /** A Neutron without routers has none. */
    Future<Boolean> offered() {
        return offered.get();
    }

    Future<List<PublicAddress>> list() {
        return offered()
                .compose(any -> any
                        ? project.token().compose(token -> list(token.projectId()))
                        : Future.succeededFuture(List.of()));
    }

    Future<Void> reserve(String networkId, MachineMark mark) {
        var address = JsonObject.of("floating_network_id", networkId, "description", mark.text());
        return project.send(Service.NEUTRON, HttpMethod.POST, "/floatingips", JsonObject.of("floatingip", address))
                .map(Answer::ok)
                .mapEmpty();
    }

    Future<Void> attach(PublicAddress address, Machine machine) {
        return project.list(Service.NEUTRON, "/ports?device_id=" + Project.encode(machine.id()), "ports")
                .recover(Keeper::beforeAnyChange)
                .compose(ports -> point(address, target(ports, machine)))
                .map(answer -> {
                    if (answer.json().findPath("type").asText().matches("(Port|FloatingIP)NotFound"))
                        throw new CloudFault(CloudFault.Sort.BUSY, answer.words());
                    return answer.ok();
                })
                .mapEmpty();
    }

    Future<Void> detach(PublicAddress address) {
        return point(address, new JsonObject().putNull("port_id"))
                .map(answer -> answer.status() == Answer.NOT_FOUND ? answer : answer.ok())
                .mapEmpty();
    }

    Future<Void> release(PublicAddress address) {
        return inTurn(address, () -> project.delete(Service.NEUTRON, path(address)));
    }

    /** Detaches all of Muster's that lead to it. */
    Future<Void> clear(Machine machine) {
        return list().compose(all -> Future.all(all.stream()
                        .filter(address -> machine.id().equals(address.machineId()))
                        .map(this::detach)
                        .toList()))
                .mapEmpty();
    }

    private Future<List<PublicAddress>> list(String projectId) {
        return project.list(Service.NEUTRON, "/floatingips?project_id=" + Project.encode(projectId), "floatingips")
                .compose(all -> {
                    List<JsonNode> marked = all.stream()
                            .filter(each ->
                                    belongsTo(each, projectId) && markOf(each).isPresent())
                            .toList();
                    return devices(marked, projectId)
                            .map(devices -> marked.stream()
                                    .map(each -> address(each, devices))
                                    .toList());
                });
    }

    /** The machines of ports, where Neutron does not give them with the addresses. */
    private Future<Map<String, String>> devices(List<JsonNode> addresses, String projectId) {
        if (addresses.stream().allMatch(each -> !each.hasNonNull("port_id") || each.hasNonNull("port_details")))
            return Future.succeededFuture(Map.of());
        return project.list(
                        Service.NEUTRON,
                        "/ports?fields=id&fields=device_id&project_id=" + Project.encode(projectId),
                        "ports")
                .map(ports -> ports.stream()
                        .collect(Collectors.toMap(
                                port -> port.path("id").asText(),
                                port -> port.path("device_id").asText(""),
                                (first, again) -> first)));
    }

    /** One that leads to a port without a machine is not free, so the port stands in for that. */
    private static PublicAddress address(JsonNode address, Map<String, String> devices) {
        String port = address.path("port_id").asText("");
        String device = address.path("port_details").path("device_id").asText(devices.getOrDefault(port, ""));
        return new PublicAddress(
                address.required("id").asText(),
                address.required("floating_ip_address").asText(),
                markOf(address).orElseThrow(),
                port.isEmpty() ? null : device.isEmpty() ? port : device);
    }

    private static Optional<MachineMark> markOf(JsonNode address) {
        return MachineMark.parse(address.path("description").asText());
    }

    /** Neutron wants to be told the address of a port that has several. */
    private static JsonObject target(List<JsonNode> ports, Machine machine) {
        List<JsonNode> own = ports.stream()
                .filter(port -> port.path("device_id").asText().equals(machine.id()))
                .toList();
        if (own.isEmpty())
            throw new CloudFault(CloudFault.Sort.BUSY, "Machine %s has no port yet.".formatted(machine.name()));
        return own.stream()
                .flatMap(port -> port.path("fixed_ips")
                        .valueStream()
                        .map(fixed -> fixed.path("ip_address").asText())
                        .filter(ip -> !ip.contains(":"))
                        .map(ip -> JsonObject.of("port_id", port.path("id").asText(), "fixed_ip_address", ip)))
                .min(Comparator.comparing(
                        target -> !target.getString("fixed_ip_address").equals(machine.privateIp())))
                .orElseThrow(() -> CloudFault.invalid(
                        "Machine %s has no IPv4 address for a floating IP to lead to. Give its network an IPv4 subnet."
                                .formatted(machine.name())));
    }

    private Future<Answer> point(PublicAddress address, JsonObject target) {
        return inTurn(
                address,
                () -> project.send(
                        Service.NEUTRON, HttpMethod.PUT, path(address), JsonObject.of("floatingip", target)));
    }

    /** A machine and its address are removed together, and their calls about that address must not cross. */
    private <T> Future<T> inTurn(PublicAddress address, Supplier<Future<T>> call) {
        Future<T> result =
                lastCalls.getOrDefault(address.id(), Future.succeededFuture()).transform(earlier -> call.get());
        lastCalls.put(address.id(), result);
        return result.onComplete(over -> lastCalls.remove(address.id(), result));
    }

    private static String path(PublicAddress address) {
        return "/floatingips/" + Project.encode(address.id());
    }
}
