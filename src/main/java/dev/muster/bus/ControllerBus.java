package dev.muster.bus;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.model.Applied;
import dev.muster.model.Explanation;
import dev.muster.model.FailureDomain;
import dev.muster.model.Impact;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.LossRanking;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Plan;
import dev.muster.model.Principal;
import dev.muster.model.Remnants;
import dev.muster.model.Resource;
import dev.muster.model.Supposition;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the controller serves. Answers go out only after the commit. When an ask for a write fails, its outcome is
 * unknown, unless nobody was listening.
 */
public final class ControllerBus {
    private static final Duration WRITING = Duration.ofMinutes(3);

    public static final Address<Write, Outcome<Reply>> WRITE = Address.ofController("controller.write", WRITING);
    public static final Address<Patch, Outcome<Reply>> PATCH = Address.ofController("controller.patch", WRITING);
    public static final Address<Apply, Outcome<Applied>> APPLY =
            Address.ofController("controller.apply", Duration.ofMinutes(10));

    /** What {@link #APPLY} would do with these. It changes nothing. */
    public static final Address<Apply, Outcome<Plan>> PLAN = Address.ofController("controller.plan", WRITING);

    public static final Address<Suppose, Outcome<Impact>> WHAT_IF =
            Address.ofController("controller.what-if", Duration.ofMinutes(10));

    public static final Address<SupposeEach, Outcome<LossRanking>> WHAT_IF_EACH =
            Address.ofController("controller.what-if-each", Duration.ofMinutes(10));

    /** Ends the ranking with this ticket, whose asker has gone. */
    public static final Address<String, Outcome<Empty>> LEAVE_RANKING =
            Address.ofController("controller.leave-ranking", Duration.ofSeconds(10));

    public static final Address<Explain, Outcome<Explanation>> EXPLAIN =
            Address.ofController("controller.explain", WRITING);

    /** Fails when the news could not be stored: then send it again. */
    public static final Address<News, Acknowledgement> OBSERVE = Address.ofController("controller.observe", WRITING);

    public static final Address<Sweep, Outcome<Remnants>> SWEEP =
            Address.ofController("controller.sweep", Duration.ofMinutes(10));

    /** Takes the bearer of a join token, once, and gives who its certificate stands for. */
    public static final Address<Terms, Outcome<Principal>> SPEND = Address.ofController("controller.spend", WRITING);

    /** Whether writes are taken now. */
    public static final Address<Empty, Boolean> READY = Address.ofController("controller.ready", Duration.ofSeconds(5));

    private ControllerBus() {}

    /** Asks {@link #OBSERVE} with one observation. */
    public static Future<Void> tell(EventBus bus, Observation observation) {
        return OBSERVE.ask(bus, new News(List.of(observation))).mapEmpty();
    }

    /** The fingerprint is a digest of the request, to tell a repeat from another use of the key. */
    public record Idempotency(String key, String fingerprint) {}

    public record Write(
            Command command, Terms terms, @Nullable Idempotency idempotency) {}

    /** A JSON merge patch, laid over the resource as it is when its turn comes. */
    public record Patch(
            Kind kind,
            Key key,
            String json,
            Terms terms,
            @Nullable Idempotency idempotency) {}

    public record Apply(
            List<Manifest> manifests,
            Ownership ownership,
            Terms terms,
            @Nullable Idempotency idempotency) {
        public List<Resource> resources() {
            return manifests.stream().map(Manifest::resource).toList();
        }
    }

    /** Without a choice, it only lists. */
    public record Sweep(Remnants.@Nullable Choice remove, String actor) {}

    /** About a workload or an instance. */
    public record Explain(Kind kind, Key key) {}

    /** The limit is for each list of the answer. */
    public record Suppose(Supposition supposition, Principal asker, int limit) {}

    /** The ticket is for {@link #LEAVE_RANKING}. */
    public record SupposeEach(FailureDomain domain, Suppose besides, String ticket) {}

    public record News(List<Observation> observations) {}

    /** For each observation in order, whether it was about a cluster that exists, in the life that it names. */
    public record Acknowledgement(List<Boolean> known) {}
}
