package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.format.Yaml;
import dev.muster.model.Kind;
import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All about one resource, for a person to read. */
public final class Description {
    private final Document resource;
    private final Instant now;
    private final List<String> lines = new ArrayList<>();
    private final int factLines;

    public Description(Kind kind, Document resource, Instant now) {
        this.resource = resource;
        this.now = now;
        fact(Spelling.of(kind), resource.text("metadata.name"));
        field("Namespace", "metadata.namespace");
        fact("Labels", Figures.pairs(resource.get("metadata.labels")));
        fact("Annotations", Figures.pairs(resource.get("metadata.annotations")));
        fact("Created", moment("metadata.createdAt"));
        fact("UID", resource.text("metadata.uid") + " (generation " + resource.text("metadata.generation") + ")");
        field("Phase", "status.phase");
        field("Reason", "status.reason");
        switch (kind) {
            case NAMESPACE -> section("Use", QuotaUse.of(resource).table().lines());
            case TOKEN -> {
                fact("Expires", TokenView.expiry(resource.get("status")));
                field("Made by", "status.createdBy");
            }
            case SCHEDULER -> schedulerFacts();
            case PROVIDER_CONFIG -> fact("Secrets", String.join(", ", resource.texts("status.secrets")));
            case SECRET -> section("Keys", keys().lines());
            case VOLUME ->
                fact(
                        "Place",
                        "cluster " + resource.text("spec.cluster")
                                + (resource.has("spec.node") ? ", node " + resource.text("spec.node") : ""));
            case CLUSTER -> clusterFacts();
            case WORKLOAD -> workloadFacts();
            case INSTANCE -> instanceFacts();
            case APPLICATION -> fact("Updating", resource.flag("status.updating") ? "yes" : "");
            case COMPONENT, GROUP -> {}
        }
        factLines = lines.size();
        if (!resource.get("spec").fields().isEmpty())
            section("Spec", Yaml.fromJson(resource.get("spec").json()).lines().toList());
        section("Conditions", conditions().lines());
        if (kind == Kind.CLUSTER)
            section("Room", ClusterRoom.of(resource).table().lines());
        section("Machines", machines().lines());
        section("Nodes", nodes().lines());
    }

    /** The command is the one that lists them all, for when these are only the first. */
    public void addInstances(List<Document> instances, boolean more, String command) {
        boolean namespaces = instances.stream()
                .anyMatch(instance -> !instance.text("metadata.namespace").equals(resource.text("metadata.namespace")));
        var table = new ResourceTable(Kind.INSTANCE, namespaces, false, now);
        instances.forEach(table::add);
        var body = new ArrayList<>(table.table().lines());
        if (more) body.add("There are more: run `" + command + "`.");
        section("Instances", body.isEmpty() ? List.of("None.") : body);
    }

    /** It goes before the spec, which may be long. */
    public void addParts(ApplicationTree tree) {
        Sections.add(lines.subList(0, factLines), "Parts:", tree.lines(now));
    }

    public void addEvents(List<Document> events) {
        section(
                "Recent events",
                events.isEmpty()
                        ? List.of("None are kept.")
                        : EventView.table(events, false, now).lines());
    }

    public List<String> lines() {
        return List.copyOf(lines);
    }

    private void schedulerFacts() {
        fact("Runs", resource.has("spec.address") ? "at " + resource.text("spec.address") : "in the server");
        fact("Pool", Spelling.count(resource.number("status.clusters"), "cluster"));
    }

    private void clusterFacts() {
        field("Link", "status.link");
        field("Provider", "status.provider");
        field("Built on", "status.provision.cloud");
        field("Step", "status.provision.step");
        field("Endpoint", "status.provision.endpoint");
        fact("Can run", String.join(", ", resource.texts("status.room.runs")));
        fact("Supports", String.join(", ", resource.texts("status.room.supports")));
        fact(
                "Scheduler",
                resource.has("status.homeScheduler")
                        ? resource.text("status.homeScheduler")
                        : "none: it is detached, so nothing new is placed on it");
        field("Dispatcher", "status.homeDispatcher");
        fact("Cordons", CordonView.brief(resource));
        if (resource.has("status.drain")) fact("Drain", CordonView.progress(resource));
        fact("Taints", CordonView.taints(resource));
        fact("Health since", moment("status.health.since"));
        if (resource.flag("status.health.failedOver")) fact("Failed over", "yes");
    }

    private void workloadFacts() {
        field("Reason code", "status.code");
        String per = ResourceTable.per(resource);
        if (!per.isEmpty()) fact("Runs", resource.number("spec.replicas") + " on each " + per + " that matches");
        if (JobView.isJob(resource)) jobFacts();
        else
            fact(
                    "Replicas",
                    Stream.of("wanted", "placed", "running", "ready", "updated")
                            .map(count -> resource.number("status." + count) + " " + count)
                            .collect(Collectors.joining(", ")));
        fact("Autoscaling", AutoscaleView.terms(resource));
        if (resource.has("status.part"))
            fact(
                    "Part",
                    resource.text("status.part.part") + " of application " + resource.text("status.part.application"));
        long stable = resource.number("status.stableVersion");
        fact(
                "Version",
                resource.text("status.version")
                        + (stable == 0 || stable == resource.number("status.version")
                                ? ""
                                : " (the stable one is " + stable + ")"));
        if (resource.has("status.rollout")) fact("Rollout", RolloutView.standing(resource, now));
        if (resource.has("status.lastFailure"))
            fact(
                    "Last failure",
                    moment("status.lastFailure.time") + ": " + resource.text("status.lastFailure.message"));
        section("Waves", RolloutView.waves(resource));
        if (!resource.list("status.history").isEmpty()) section("Versions", RolloutView.history(resource));
    }

    private void jobFacts() {
        fact("Completions", JobView.standing(resource));
        fact("Started", moment("status.job.startedAt"));
        for (String end : List.of("Succeeded", "Failed")) {
            String indexes = resource.text("status.job." + end.toLowerCase(Locale.ROOT) + "Indexes");
            if (!indexes.isEmpty()) fact(end, (indexes.matches("[0-9]+") ? "index " : "indexes ") + indexes);
        }
    }

    private Table keys() {
        var table = new Table("KEY", "CHANGED AT REVISION");
        resource.get("status.keys").fields().forEach((key, revision) -> table.add(key, revision.text()));
        return table;
    }

    private void instanceFacts() {
        fact("Ready", resource.flag("status.ready") ? "yes" : "no");
        if (resource.flag("status.outOfContact")) fact("Contact", "lost, so this may be out of date");
        if (resource.flag("status.released")) fact("Released", "yes");
        if (resource.has("status.move"))
            fact("Moving", resource.flag("status.move.failback") ? "yes, back to a better cluster" : "yes, on request");
        fact("Endpoints", ResourceTable.endpoints(resource));
        fact("Restarts", Long.toString(resource.number("status.restarts")));
        field("Exit code", "status.exitCode");
    }

    private Table conditions() {
        var table = new Table("TYPE", "STATUS", "REASON", "MESSAGE");
        for (Document condition : resource.list("status.conditions"))
            table.add(
                    condition.text("type"),
                    condition.text("status"),
                    condition.text("reason"),
                    condition.text("message"));
        return table;
    }

    private Table machines() {
        var table = new Table("NAME", "ROLE", "PHASE", "PRIVATE IP", "PUBLIC IP", "UUID");
        for (Document node : resource.list("status.provision.nodes"))
            table.add(
                    node.text("name"),
                    node.flag("master") ? "master" : "worker",
                    node.text("phase"),
                    node.text("privateIp"),
                    node.text("publicIp"),
                    node.text("uuid"));
        return table;
    }

    private Table nodes() {
        var table = new Table("NAME", "READY", "CORDON", "CPU", "MEMORY", "CPU OF OTHERS", "MEMORY OF OTHERS", "LACKS");
        for (Document node : resource.list("status.room.nodes")) {
            Resources total = Figures.counters(node.get("total"));
            Resources others = Figures.counters(node.get("usedByOthers")).withoutZeros();
            table.add(
                    node.text("name"),
                    node.flag("ready") ? "yes" : "no",
                    CordonView.ofNode(resource, node.text("name")),
                    ClusterRoom.cell(total, Resources.CPU),
                    ClusterRoom.cell(total, Resources.MEMORY),
                    ClusterRoom.cell(others, Resources.CPU),
                    ClusterRoom.cell(others, Resources.MEMORY),
                    Stream.concat(node.texts("lacks.runs").stream(), node.texts("lacks.features").stream())
                            .collect(Collectors.joining(",")));
        }
        return table;
    }

    private String moment(String path) {
        String time = resource.text(path);
        return time.isEmpty() ? "" : time.replaceFirst("\\.[0-9]+", "") + " (" + Figures.age(time, now) + " ago)";
    }

    private void field(String label, String path) {
        fact(label, resource.text(path));
    }

    private void fact(String label, String value) {
        if (!value.isEmpty()) lines.add("%-13s %s".formatted(label + ":", value));
    }

    private void section(String title, List<String> body) {
        Sections.add(lines, title + ":", body);
    }
}
