package dev.muster.bus;

import dev.muster.core.Terms;
import dev.muster.format.Json;
import dev.muster.model.AlwaysShown;
import dev.muster.model.AuditRecord;
import dev.muster.model.ErrorCode;
import dev.muster.model.Kind;
import dev.muster.model.Origin;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The audit trail. A change that the controller stores is recorded in its own commit, and does not pass through here. */
public final class AuditBus {
    private static final Logger LOG = LoggerFactory.getLogger(AuditBus.class);
    private static final Duration WAIT = Duration.ofSeconds(20);

    public static final Topic<AuditRecord> REFUSED = new Topic<>("audit.refused");

    /** For what is accepted and has no commit. It answers when the records are stored. */
    public static final Address<List<AuditRecord>, Empty> RECORD = new Address<>("audit.record", WAIT);

    public static final Address<Query, Outcome<Page>> LIST = new Address<>("audit.list", WAIT);

    private AuditBus() {}

    /** Never fails: a backup must be possible on a full disk. What cannot be stored goes to the log. */
    public static Future<Void> record(
            EventBus bus, Terms terms, AuditRecord.Target target, AuditRecord.Result outcome) {
        AuditRecord record = AuditRecord.accepted(Instant.now(), terms.actor(), terms.origin(), target, outcome);
        return RECORD.ask(bus, List.of(record))
                .onFailure(cause -> LOG.warn("The audit trail lacks {}: {}", Json.show(record), cause.getMessage()))
                .<Void>mapEmpty()
                .otherwiseEmpty();
    }

    /** Of a request that would have changed nothing, only a refusal of its token is worth a record. */
    public static void refused(
            EventBus bus, Principal caller, Origin origin, AuditRecord.Target target, boolean writes, ErrorCode code) {
        String actor = caller.equals(Principal.ANONYMOUS) ? null : caller.name();
        if (writes || code.status() == 401 || code.status() == 403)
            REFUSED.publish(bus, AuditRecord.refused(Instant.now(), actor, origin, target, code));
    }

    /**
     * One page, newest first. What is absent does not filter.
     *
     * @param within the namespaces that the reader may see; absent for one who may see all, and what has no namespace
     */
    public record Query(
            @Nullable Set<String> within,
            @Nullable String actor,
            Origin.@Nullable Way way,
            @Nullable String address,
            @Nullable String operation,
            @Nullable Kind kind,
            @Nullable String namespace,
            @Nullable String name,
            AuditRecord.@Nullable Result outcome,
            @Nullable Instant since,
            @Nullable Instant until,
            int limit,
            @Nullable String cursor) {}

    /** It may be short, or empty, and still have a next one. */
    public record Page(
            @AlwaysShown List<AuditRecord> items, @Nullable String next) {}
}
