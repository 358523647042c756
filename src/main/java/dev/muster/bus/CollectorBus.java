package dev.muster.bus;

import dev.muster.model.Profile;
import dev.muster.model.Ref;
import java.time.Duration;
import java.util.List;

/** Joins the gRPC server to the collector behind it, and to the controller's side of the collector's session. */
public final class CollectorBus {
    /** Served by the collector, which takes them in order and gives a receipt for each. */
    public static final Address<List<Profile>, List<Receipt>> PROFILES =
            new Address<>("collector.profiles", Duration.ofSeconds(10));

    /** The incarnation of the collector whose session opened last. It is repeated while that session lasts. */
    public static final Topic<String> INCARNATION = new Topic<>("collector.incarnation");

    /** Asks the collector, through its session, to report the next poll of a cluster whatever it finds. */
    public static final Topic<Ref> RECHECK = new Topic<>("collector.recheck");

    private CollectorBus() {}

    /** A collector's answer to a profile. A foreign collector has no incarnation, which is then empty. */
    public record Receipt(boolean accepted, String message, String incarnation) {}
}
