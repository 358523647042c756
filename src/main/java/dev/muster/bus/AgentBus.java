package dev.muster.bus;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Key;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Resources;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The agents that are connected to this server, or to any of its fellow members. A failed call has an unknown outcome, and can be repeated. */
public final class AgentBus {
    private static final Duration CALL = Duration.ofSeconds(30);

    /** The names of a cluster's connected nodes. Fails, with the remedy, when there are none. */
    public static final Address<Key, List<String>> ROSTER = new Address<>("agents.roster", CALL);

    /** Whether some of a cluster's agents may be missing only because the server has restarted, or has made them wait. */
    public static final Address<Key, Boolean> AWAITED = new Address<>("agents.awaited", CALL);

    public static final Address<Node, Offer> INVENTORY = new Address<>("agents.inventory", CALL);
    public static final Address<Start, List<Sighting>> START = new Address<>("agents.start", CALL);
    public static final Address<Stop, List<Sighting>> STOP = new Address<>("agents.stop", CALL);
    public static final Address<Caller, List<Sighting>> LIST = new Address<>("agents.list", CALL);
    public static final Address<LogQuery, Outcome<String>> LOGS = new Address<>("agents.logs", CALL);
    public static final Address<Caller, List<Berth>> BERTHS = new Address<>("agents.berths", CALL);
    public static final Address<UsageQuery, List<Usage>> USAGE = new Address<>("agents.usage", CALL);
    public static final Address<Erase, List<Plot>> ERASE = new Address<>("agents.erase", CALL);
    public static final Address<Publish, Empty> PUBLISH = new Address<>("agents.publish", CALL);

    /** The agents of the member that is asked, unless they are those of the version that is given. */
    public static final Address<String, Connected> CONNECTED = new Address<>("agents.connected", Duration.ofSeconds(1));

    /** A cluster was unregistered, so its agents should be told. */
    public static final Topic<Key> FORGOTTEN = new Topic<>("agents.forgotten");

    private AgentBus() {}

    /** An agent belongs to a cluster by namespace and name, so it outlasts one registration. */
    public record Node(Key cluster, String name) {}

    public record Connected(String version, @Nullable List<Joined> agents) {}

    public record Joined(Node node, String incarnation, Instant since) {}

    /** What a host has, what it can run, and the paths of the fields that its agent honours. */
    public record Offer(Resources total, Resources usedByOthers, List<RunKind> runs, Set<String> paths) {}

    /** A node, and on whose behalf it is called. */
    public record Caller(Node node, String installation, long epoch) {}

    public record Start(Caller caller, List<Assignment> assignments) {}

    public record Stop(Caller caller, List<Berth> berths) {}

    public record LogQuery(Node node, Berth berth, int lines) {}

    public record UsageQuery(Node node, List<Berth> berths) {}

    public record Erase(Caller caller, List<Plot> plots) {}

    public record Publish(Caller caller, NetworkMap map) {}
}
