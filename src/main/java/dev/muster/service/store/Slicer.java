package dev.muster.service.store;

import dev.muster.bus.StoreBus.Commit;
import dev.muster.bus.StoreBus.Receipt;
import dev.muster.core.Writes;
import dev.muster.format.Json;
import dev.muster.model.Event;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a commit into statements, so that a large one is never in memory as text all at once. */
final class Slicer {
    /** Small enough that, in a usual busy commit, encoding overlaps with the database's work. */
    private static final int MOST_ROWS = 500;

    private static final int MOST_BYTES = 2 << 20;

    record Slice(String statement, Tuple parameters, boolean last) {}

    private final Commit commit;
    private final Vault vault;
    /** The rows that are left, each encoded only when its turn comes. */
    private final Map<Clause, Deque<Supplier<@Nullable Object[]>>> waiting = new EnumMap<>(Clause.class);

    private long revision;

    /** The revision is the last stored one. */
    Slicer(Commit commit, long revision, Vault vault) {
        this.vault = vault;
        this.commit = commit;
        this.revision = revision;
        Writes writes = commit.writes();
        writes.saved().forEach(this::save);
        writes.removed().forEach(this::remove);
        writes.events().forEach(event -> add(Clause.APPEND, () -> event(event)));
        for (Profile profile : writes.unregistrations()) {
            Ref cluster = profile.cluster();
            add(Clause.UNREGISTER, () -> new Object[] {cluster.namespace(), cluster.name(), Json.storeBytes(profile)});
        }
        for (Key key : writes.settledUnregistrations())
            add(Clause.SETTLE, () -> new Object[] {key.namespace(), key.name()});
        AuditTable.runs(commit.audit()).forEach(run -> add(Clause.AUDIT, () -> AuditTable.row(run)));
        var receipts = new LinkedHashMap<String, Receipt>();
        commit.receipts().forEach(receipt -> receipts.put(receipt.key(), receipt));
        // The key salts the fingerprint of a body that may hold a secret, so it is stored only as a digest.
        receipts.forEach((key, receipt) -> add(Clause.RECEIPT, () ->
                new Object[] {Columns.digest(key), Json.storeBytes(receipt.under(Columns.digest(key)))}));
    }

    /** Throws when an event does not have the revision after the one before it. */
    Slice next() {
        long before = revision;
        var filled = new EnumMap<Clause, Columns>(Clause.class);
        int rows = 0;
        long bytes = 0;
        for (var entry : waiting.entrySet()) {
            if (rows >= MOST_ROWS || bytes >= MOST_BYTES) break;
            var columns = new Columns(entry.getKey().types);
            filled.put(entry.getKey(), columns);
            for (var left = entry.getValue(); !left.isEmpty() && rows < MOST_ROWS && bytes < MOST_BYTES; rows++)
                bytes += columns.add(left.remove().get());
        }
        waiting.values().removeIf(Deque::isEmpty);
        Tuple parameters = Tuple.of(
                commit.epoch(), before, revision, Json.store(commit.writes().summary()));
        var clauses = EnumSet.noneOf(Clause.class);
        filled.forEach((clause, columns) -> {
            clauses.add(clause);
            columns.appendTo(parameters);
        });
        return new Slice(Clause.statement(clauses), parameters, waiting.isEmpty());
    }

    /** Adds the row of {@code changes} that tells standbys of this commit. */
    void note(long number) {
        add(Clause.NOTE, () -> new Object[] {number, Mirror.list(commit.writes())});
        add(Clause.FORGET, () -> new Object[] {number - Mirror.CHANGES_KEPT});
    }

    private void save(Writes.Saved saved) {
        Resource resource = saved.resource();
        Clause clause = Rows.clauseFor(saved);
        if (clause != null) add(clause, () -> clause == Clause.RESTATE ? Rows.status(resource) : Rows.whole(resource));
        if (Rows.isSealed(resource.kind())) add(Clause.SEAL, () -> Rows.sealed(resource, vault));
        if (!Rows.Allocation.of(resource).equals(Rows.Allocation.of(saved.stored())))
            add(Clause.ALLOCATE, () -> Rows.allocation(resource));
    }

    private void remove(Writes.Removal gone) {
        Key key = gone.key();
        Supplier<@Nullable Object[]> row = () -> new Object[] {Spelling.of(gone.kind()), key.namespace(), key.name()};
        add(Clause.REMOVE, row);
        if (Rows.isSealed(gone.kind())) add(Clause.UNSEAL, row);
        if (gone.kind() == Kind.CLUSTER) add(Clause.DEALLOCATE, () -> new Object[] {key.namespace(), key.name()});
    }

    private void add(Clause clause, Supplier<@Nullable Object[]> row) {
        waiting.computeIfAbsent(clause, none -> new ArrayDeque<>()).add(row);
    }

    private @Nullable Object[] event(Event event) {
        if (event.revision() != revision + 1) {
            throw new IllegalStateException("Revision %d must be followed by %d, not by %d"
                    .formatted(revision, revision + 1, event.revision()));
        }
        Kind kind = event.kind();
        return new @Nullable Object[] {
            ++revision, kind == null ? null : Spelling.of(kind), event.namespace(), event.name(), Json.storeBytes(event)
        };
    }
}
