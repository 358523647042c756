package dev.muster.bus;

import dev.muster.core.Observation;
import dev.muster.core.Order;
import dev.muster.model.Berth;
import dev.muster.model.CloudAccount;
import dev.muster.model.Holdings;
import dev.muster.model.Outcome;
import dev.muster.model.Usage;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What dispatchers serve, each under {@link Address#of its name}. */
public final class DispatcherBus {
    /** Answers false when it has missed a message, and needs all its orders again. */
    public static final Address<Orders, Boolean> ORDERS = new Address<>("dispatcher.orders", Duration.ofSeconds(30));

    public static final Address<LogQuery, Outcome<String>> LOGS =
            new Address<>("dispatcher.logs", Duration.ofSeconds(15));

    public static final Address<UsageQuery, Outcome<Usage>> USAGE = new Address<>("dispatcher.usage", LOGS.timeout());

    /** A cluster that does not answer is left out. */
    public static final Address<Survey, List<Observation.UsageSeen>> SURVEY =
            new Address<>("dispatcher.survey", Duration.ofMinutes(1));

    public static final Address<CloudAccount, Holdings> HOLDINGS =
            new Address<>("dispatcher.holdings", Duration.ofSeconds(40));

    /** Gives the cloud's words for each thing that it would not remove, by its id. */
    public static final Address<Discard, Map<String, String>> DISCARD =
            new Address<>("dispatcher.discard", Duration.ofMinutes(8));

    private DispatcherBus() {}

    public record Discard(CloudAccount account, Holdings holdings) {}

    /** The instances whose usage is wanted, by the uid of their cluster. */
    public record Survey(Map<String, List<Berth>> berths) {}

    /**
     * One message is in flight at a time. Sequence 0 starts afresh and replaces all earlier orders; each later message
     * has the next number. One without orders checks that the dispatcher is still in step.
     */
    public record Orders(String installation, long epoch, long sequence, List<Order> orders) {}

    public record UsageQuery(String clusterUid, Berth berth) {}

    /** The last lines that an instance wrote. */
    public record LogQuery(String clusterUid, Berth berth, int lines) {}
}
