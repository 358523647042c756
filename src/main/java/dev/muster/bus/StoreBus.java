package dev.muster.bus;

import dev.muster.core.Reply;
import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.core.member.Beat;
import dev.muster.model.AlwaysShown;
import dev.muster.model.AuditRecord;
import dev.muster.model.Event;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.LabelTest;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Purview;
import dev.muster.model.Resource;
import dev.muster.model.Roll;
import dev.muster.model.Summary;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the store serves. Every address fails while the database is away. */
public final class StoreBus {
    private static final Duration READ = Duration.ofSeconds(15);

    /** Ends the previous writer's session, raises the epoch and loads everything. A member must have the lease. */
    public static final Address<Empty, Tenure> TAKE_OVER = new Address<>("store.takeOver", Duration.ofMinutes(5));

    /** Brings a standby's copy of the fleet up to date, so that a takeover has little left to load. */
    public static final Address<Empty, Empty> FOLLOW = new Address<>("store.follow", TAKE_OVER.timeout());

    /** Gives the roll as it is after the beat. */
    public static final Address<Beat, Roll> BEAT = new Address<>("store.beat", Duration.ofMinutes(2));

    /** Empty where a server runs alone. */
    public static final Address<Empty, Roll> ROLL = new Address<>("store.roll", READ);

    /** One transaction. A failure means that its outcome is unknown, or that the epoch is over. */
    public static final Address<Commit, Empty> COMMIT = new Address<>("store.commit", Duration.ofMinutes(2));

    public static final Address<Lookup, Outcome<Resource>> GET = new Address<>("store.get", READ);
    public static final Address<ListQuery, Outcome<Page<Resource>>> LIST = new Address<>("store.list", READ);
    public static final Address<EventQuery, Outcome<EventPage>> EVENTS = new Address<>("store.events", READ);
    public static final Address<Purview, Summary> SUMMARY = new Address<>("store.summary", READ);
    public static final Address<String, ReceiptSearch> RECEIPT = new Address<>("store.receipt", READ);

    /** Succeeds while this epoch's writing session is alive. */
    public static final Address<Long, Empty> CHECK_TENURE = new Address<>("store.checkTenure", READ);

    /** The latest revision, after each commit that has events. */
    public static final Topic<Long> COMMITTED = new Topic<>("store.committed");

    /** After each such commit too, so that a watcher of one workload need not read the feed. */
    public static final Topic<Touched> TOUCHED = new Topic<>("store.touched");

    /** After each commit that has an event about a token, and before its sender is answered. */
    public static final Topic<TokensChanged> TOKENS_CHANGED = new Topic<>("store.tokensChanged");

    private StoreBus() {}

    public record TokensChanged(long revision, List<String> names) {}

    /** The workloads that the events in a range of revisions are about, themselves or through their instances. */
    public record Touched(long after, long revision, Set<Key> workloads) {
        /** There is at least one event. */
        public static Touched by(List<Event> events) {
            var workloads = new HashSet<Key>();
            for (Event event : events) {
                String workload = event.kind() == Kind.WORKLOAD
                        ? event.name()
                        : event.data().workload();
                if (workload != null && event.namespace() != null) workloads.add(new Key(event.namespace(), workload));
            }
            return new Touched(
                    events.get(0).revision() - 1,
                    events.get(events.size() - 1).revision(),
                    Collections.unmodifiableSet(workloads));
        }
    }

    /** A controller's right to write. The installation's id is made with the database and never changes. */
    public record Tenure(String installation, long epoch, Snapshot snapshot) {}

    public record Commit(long epoch, Writes writes, List<Receipt> receipts, List<AuditRecord> audit) {
        public Commit(long epoch, Writes writes, List<Receipt> receipts) {
            this(epoch, writes, receipts, List.of());
        }
    }

    /** The reply to a write that had an idempotency key. It is kept for a day. */
    public record Receipt(String key, String fingerprint, Reply reply) {
        public Receipt under(String otherKey) {
            return new Receipt(otherKey, fingerprint, reply);
        }
    }

    public record ReceiptSearch(@Nullable Receipt found) {}

    /** What lies outside the purview is not found. */
    public record Lookup(Kind kind, Key key, Purview purview) {
        public Lookup(Kind kind, Key key) {
            this(kind, key, Purview.ALL);
        }
    }

    /** One page, by namespace and name. Only instances take a workload or a cluster. */
    public record ListQuery(
            Kind kind,
            @Nullable String namespace,
            List<LabelTest> selector,
            @Nullable String workload,
            @Nullable String cluster,
            @Nullable String phase,
            int limit,
            @Nullable String cursor,
            Purview purview) {
        public ListQuery(
                Kind kind,
                @Nullable String namespace,
                List<LabelTest> selector,
                @Nullable String workload,
                @Nullable String cluster,
                @Nullable String phase,
                int limit,
                @Nullable String cursor) {
            this(kind, namespace, selector, workload, cluster, phase, limit, cursor, Purview.ALL);
        }

        public ListQuery from(String next) {
            return new ListQuery(kind, namespace, selector, workload, cluster, phase, limit, next, purview);
        }
    }

    /**
     * The first events after a revision that pass the filters; without a revision, the latest ones. Either way they come
     * oldest first. A revision whose successors are no longer all kept, or that lies ahead, is refused as gone.
     */
    public record EventQuery(
            @Nullable Long after,
            int limit,
            @Nullable Kind kind,
            @Nullable String namespace,
            @Nullable String name,
            Purview purview) {
        public EventQuery(
                @Nullable Long after,
                int limit,
                @Nullable Kind kind,
                @Nullable String namespace,
                @Nullable String name) {
            this(after, limit, kind, namespace, name, Purview.ALL);
        }
    }

    /**
     * Some events.
     *
     * @param through the revision up to which the feed was read: ask after it to go on
     * @param revision the latest one there is
     */
    public record EventPage(@AlwaysShown List<Event> items, long through, long revision) {}
}
