package dev.muster.cli.waiting;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Target;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.CordonView;
import dev.muster.model.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the drain of a cluster, or of one node, to its end. */
public final class DrainFollower {
    private static final Duration OBSTACLE_INTERVAL = Duration.ofSeconds(2);
    private static final int MOST_WORKLOADS = 5;

    private final Poll poll;
    private final Terminal terminal;
    private final Target cluster;
    private final String node;
    private List<String> obstacles = List.of();
    private Duration obstaclesDue = OBSTACLE_INTERVAL;

    /** The node is empty for the whole cluster. */
    public DrainFollower(Api api, Terminal terminal, @Nullable Duration timeout, Target cluster, String node) {
        this.poll = new Poll(api, timeout, terminal::progress);
        this.terminal = terminal;
        this.cluster = cluster;
        this.node = node;
    }

    public void follow(String uid, String remedy) {
        poll.until(() -> poll.find(cluster, uid).flatMap(this::look), () -> obstacles, () -> remedy);
    }

    private Optional<String> look(Document resource) {
        List<String> draining = resource.list("status.cordons").stream()
                .filter(cordon -> cordon.flag("draining"))
                .map(cordon -> cordon.text("node"))
                .toList();
        if (!draining.contains(node))
            throw new Failure(
                    "The drain was cancelled.", "See by whom with `muster get events " + cluster.arguments() + "`.");
        if (resource.number("status.drain.remaining") == 0) return Optional.empty();
        // The cluster counts all its drains together, and this node need not wait for the others.
        if (!node.isEmpty() && draining.size() > 1 && remaining().isEmpty()) return Optional.empty();
        if (poll.elapsed().compareTo(obstaclesDue) >= 0) tellObstacles();
        return Optional.of("Draining: " + CordonView.progress(resource));
    }

    /** The cluster names the instances that remain; only their workloads know why they cannot leave. */
    private void tellObstacles() {
        List<String> found = remaining().stream()
                .map(instance ->
                        new Target(Kind.WORKLOAD, instance.text("metadata.namespace"), instance.text("spec.workload")))
                .distinct()
                .limit(MOST_WORKLOADS)
                .flatMap(workload -> obstacle(workload).stream())
                .toList();
        found.stream().filter(line -> !obstacles.contains(line)).forEach(terminal::note);
        obstacles = found;
        obstaclesDue = poll.elapsed().plus(OBSTACLE_INTERVAL);
    }

    private Optional<String> obstacle(Target workload) {
        return poll.find(workload)
                .filter(resource -> resource.text("status.phase").equals("Degraded"))
                .map(resource -> Waiter.state(workload, resource));
    }

    private List<Document> remaining() {
        var instances = new ArrayList<Document>();
        Api.pages(
                Query.instancesOf(cluster).request(),
                poll::read,
                page -> page.list("items").stream()
                        .filter(instance -> Query.belongsTo(cluster, instance)
                                && (node.isEmpty() || instance.text("spec.node").equals(node))
                                && !instance.text("status.phase").equals("Lost"))
                        .forEach(instances::add));
        return instances;
    }
}
