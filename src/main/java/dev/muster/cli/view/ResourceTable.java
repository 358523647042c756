package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.model.HostPort;
import dev.muster.model.Kind;
import dev.muster.model.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A row for each resource of one kind. */
public final class ResourceTable {
    private static final int LONGEST_REASON = 100;

    private record Column(String heading, boolean wide, Function<Document, String> cell) {}

    private final List<Column> columns;
    private final Table table;

    /** A wide table has the columns that would not fit a usual screen, and reasons in full. */
    public ResourceTable(Kind kind, boolean namespaces, boolean wide, Instant now) {
        var all = new ArrayList<Column>();
        if (namespaces) all.add(field("NAMESPACE", "metadata.namespace"));
        all.add(field("NAME", "metadata.name"));
        all.add(field("PHASE", "status.phase"));
        all.addAll(columnsOf(kind));
        all.add(column("AGE", resource -> Figures.age(resource.text("metadata.createdAt"), now)));
        all.add(wide("LABELS", resource -> Figures.pairs(resource.get("metadata.labels"))));
        all.add(column("REASON", resource -> wide ? reason(resource) : shortened(reason(resource))));
        columns = all.stream().filter(column -> wide || !column.wide()).toList();
        table = new Table(columns.stream().map(Column::heading).toList());
    }

    public void add(Document resource) {
        table.add(columns.stream().map(column -> column.cell().apply(resource)).toList());
    }

    public Table table() {
        return table;
    }

    private static List<Column> columnsOf(Kind kind) {
        return switch (kind) {
            case COMPONENT ->
                List.of(
                        column("RUNS", component -> runs(component.get("spec.run"))),
                        field("EXTERNAL", "spec.external"),
                        list("EXPORTS", "spec.exports"),
                        wide("HOST", component -> component.text("spec.hostName")),
                        wide("CPU", component -> component.text("spec.resources.cpu")),
                        wide("MEMORY", component -> component.text("spec.resources.memory")));
            case GROUP ->
                List.of(
                        list("COMPONENTS", "spec.components"),
                        list("GROUPS", "spec.groups"),
                        column(
                                "ORDER",
                                group -> group.list("spec.dependencies.startupOrders").stream()
                                        .map(chain -> String.join(">", chain.texts("aliases")))
                                        .collect(Collectors.joining(","))),
                        wide("TERMINATION", group -> group.text("spec.dependencies.terminationBehaviour")));
            case APPLICATION ->
                List.of(
                        column("ACTIVE", ApplicationTree::activeComponents),
                        column("UPDATING", application -> application.flag("status.updating") ? "yes" : ""),
                        wide("ID", application -> application.text("metadata.uid")));
            case SECRET ->
                List.of(column(
                        "KEYS",
                        secret -> String.join(
                                ",", secret.get("status.keys").fields().keySet())));
            case VOLUME ->
                List.of(
                        column("WORKLOAD", volume -> volume.text("spec.workload")),
                        column("INDEX", volume -> Long.toString(volume.number("spec.index"))),
                        column("CLUSTER", volume -> volume.text("spec.cluster")),
                        column("NODE", volume -> volume.text("spec.node")));
            case NAMESPACE ->
                List.of(
                        column("INSTANCES", namespace -> QuotaUse.of(namespace).share(QuotaUse.INSTANCES)),
                        column("CPU", namespace -> QuotaUse.of(namespace).share(Resources.CPU)),
                        column("MEMORY", namespace -> QuotaUse.of(namespace).share(Resources.MEMORY)),
                        column("OTHER", namespace -> QuotaUse.of(namespace).otherShares()));
            case TOKEN ->
                List.of(
                        column(
                                "ROLE",
                                token -> token.text("spec.role")
                                        + (token.flag("status.certified") ? " (certificate)" : "")),
                        column("FOR", token -> TokenView.scope(token.get("spec"))),
                        column("EXPIRES", token -> TokenView.expiry(token.get("status"))),
                        wide("MADE BY", token -> token.text("status.createdBy")),
                        wide("DESCRIPTION", token -> token.text("spec.description")));
            case SCHEDULER ->
                List.of(
                        column("CLUSTERS", scheduler -> Long.toString(scheduler.number("status.clusters"))),
                        column(
                                "ADDRESS",
                                scheduler ->
                                        scheduler.has("spec.address") ? scheduler.text("spec.address") : "built-in"));
            case PROVIDER_CONFIG ->
                List.of(column("SECRETS", config -> String.join(",", config.texts("status.secrets"))));
            case CLUSTER ->
                List.of(
                        field("PROVIDER", "status.provider"),
                        field("LINK", "status.link"),
                        field("REGION", "spec.region"),
                        wide("ZONES", cluster -> String.join(",", cluster.texts("spec.zones"))),
                        wide("CITY", cluster -> cluster.text("spec.location.city")),
                        wide("OPERATOR", cluster -> cluster.text("spec.operator")),
                        wide("PRICE", cluster -> cluster.text("spec.price")),
                        wide("SCHEDULER", cluster -> cluster.text("status.homeScheduler")),
                        column("INSTANCES", cluster -> Long.toString(cluster.number("status.instances"))),
                        column("CPU", cluster -> ClusterRoom.share(cluster, Resources.CPU)),
                        column("MEMORY", cluster -> ClusterRoom.share(cluster, Resources.MEMORY)),
                        column("CORDON", CordonView::brief),
                        column("TAINTS", CordonView::taints));
            case WORKLOAD ->
                List.of(
                        column(
                                "READY",
                                workload -> JobView.isJob(workload)
                                        ? ""
                                        : workload.number("status.ready") + "/" + workload.number("status.wanted")),
                        column("SUCCEEDED", JobView::brief),
                        column("PER", ResourceTable::per),
                        column("AUTOSCALE", AutoscaleView::range),
                        column("PLACED", workload -> Long.toString(workload.number("status.placed"))),
                        column("UPDATED", workload -> Long.toString(workload.number("status.updated"))),
                        column("ROLLOUT", RolloutView::brief),
                        column("RUNS", workload -> runs(workload.get("spec.run"))),
                        wide("VERSION", workload -> workload.text("status.version")),
                        wide("CPU", workload -> workload.text("spec.resources.cpu")),
                        wide("MEMORY", workload -> workload.text("spec.resources.memory")));
            case INSTANCE ->
                List.of(
                        column(
                                "READY",
                                instance -> instance.flag("status.ready")
                                        ? "yes"
                                        : instance.flag("status.outOfContact") ? "unknown" : "no"),
                        wide("WORKLOAD", instance -> instance.text("spec.workload")),
                        wide("VERSION", instance -> instance.text("spec.version")),
                        field("CLUSTER", "spec.cluster"),
                        wide("NODE", instance -> instance.text("spec.node")),
                        column("RESTARTS", instance -> Long.toString(instance.number("status.restarts"))),
                        field("EXIT", "status.exitCode"),
                        wide("VOLUME", instance -> instance.text("spec.volume")),
                        column("ENDPOINTS", ResourceTable::endpoints));
        };
    }

    private static String reason(Document resource) {
        String reason = resource.text("status.reason");
        if (!reason.isEmpty()) return reason;
        if (resource.flag("status.outOfContact")) return "Its cluster or node is out.";
        return resource.has("status.move") ? "It is to move to another cluster." : "";
    }

    private static String shortened(String reason) {
        if (reason.length() <= LONGEST_REASON) return reason;
        int space = reason.lastIndexOf(' ', LONGEST_REASON);
        return reason.substring(0, space > 0 ? space : LONGEST_REASON) + " ...";
    }

    /** Empty where the replicas are counted over the fleet. */
    static String per(Document workload) {
        return workload.text("spec.per").equals("fleet") ? "" : workload.text("spec.per");
    }

    static String runs(Document run) {
        return run.texts("process.command").stream()
                .findFirst()
                .orElseGet(() -> run.text(run.has("vm") ? "vm.image" : "container.image"));
    }

    static String endpoints(Document instance) {
        return instance.list("status.endpoints").stream()
                .map(endpoint -> endpoint.text("name") + "="
                        + new HostPort(endpoint.text("host"), (int) endpoint.number("port")))
                .collect(Collectors.joining(","));
    }

    private static Column field(String heading, String path) {
        return column(heading, resource -> resource.text(path));
    }

    private static Column list(String heading, String path) {
        return column(heading, resource -> String.join(",", resource.texts(path)));
    }

    private static Column column(String heading, Function<Document, String> cell) {
        return new Column(heading, false, cell);
    }

    private static Column wide(String heading, Function<Document, String> cell) {
        return new Column(heading, true, cell);
    }
}
