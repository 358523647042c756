package dev.muster.bus;

import dev.muster.core.Reply;
import dev.muster.model.Briefing;
import dev.muster.model.Confidential;
import dev.muster.model.Key;
import dev.muster.model.Origin;
import dev.muster.model.Outcome;
import dev.muster.model.PublishedValues;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The metadata service, which the controller serves. A caller shows an application's key or an instance's, and no token. */
public final class MetadataBus {
    public static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    /** Only checks the key, so that nothing more is read from a caller who has none. */
    public static final Address<Caller, Outcome<Empty>> ADMIT =
            Address.ofController("metadata.admit", Duration.ofSeconds(10));

    /** Ends the wait of the read with this ticket, whose caller has gone. */
    public static final Address<String, Outcome<Empty>> LEAVE =
            Address.ofController("metadata.leave", Duration.ofSeconds(10));

    public static final Address<Read, Outcome<Briefing>> READ =
            Address.ofController("metadata.read", LONGEST_WAIT.plusMinutes(1));
    public static final Address<Publish, Outcome<Reply>> PUBLISH =
            Address.ofController("metadata.publish", Duration.ofMinutes(3));
    public static final Address<Push, Outcome<Reply>> PUSH =
            Address.ofController("metadata.push", Duration.ofMinutes(3));

    /** Like {@link #ADMIT}. */
    public static final Address<InstanceCaller, Outcome<Empty>> ADMIT_INSTANCE =
            Address.ofController("metadata.admit-instance", Duration.ofSeconds(10));

    public static final Address<OwnPush, Outcome<Reply>> PUSH_OWN =
            Address.ofController("metadata.push-own", Duration.ofMinutes(3));

    private MetadataBus() {}

    /** An instance of a plain workload. */
    public record InstanceCaller(Key instance, Confidential key) {}

    public record OwnPush(InstanceCaller caller, Map<String, Double> metrics) {}

    /** An instance of one part of an application. */
    public record Caller(String applicationId, String alias, Confidential key) {}

    /** With a version, the answer waits until the briefing has another, or for as long as {@code patience}. */
    public record Read(Caller caller, @Nullable String after, Duration patience, String ticket) {}

    public record Publish(
            Caller caller, PublishedValues values, Origin origin, ControllerBus.@Nullable Idempotency idempotency) {}

    public record Push(Caller caller, String instance, Map<String, Double> metrics) {}
}
