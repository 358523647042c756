package dev.muster.service.store;

import dev.muster.bus.StoreBus.Commit;
import dev.muster.bus.StoreBus.Receipt;
import dev.muster.core.Writes;
import dev.muster.format.Json;
import dev.muster.model.Event;
import dev.muster.model.Instance;
import dev.muster.model.InstanceSpec;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import io.vertx.sqlclient.Tuple;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;

/** Cuts a commit into executions of {@link #STATEMENT}, so that a large one is never in memory as text all at once. */
final class Slicer {
    /** Does nothing, and gives no row, unless the stored epoch and revision are the expected ones. */
    static final String STATEMENT = """
            with fence as (
                update state set revision = $3, summary = $4 where epoch = $1 and revision = $2 returning revision
            ), saved as (
                insert into resources (kind, namespace, name, phase, workload, cluster, labels, document)
                select * from unnest($5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $11::text[], $12::text[])
                where exists (select from fence)
                on conflict (kind, namespace, name) do update
                set phase = excluded.phase, workload = excluded.workload, cluster = excluded.cluster,
                    labels = excluded.labels, document = excluded.document
            ), removed as (
                delete from resources r using unnest($13::text[], $14::text[], $15::text[]) gone (kind, namespace, name)
                where (r.kind, r.namespace, r.name) = (gone.kind, gone.namespace, gone.name) and exists (select from fence)
            ), appended as (
                insert into events (revision, kind, namespace, name, document)
                select $2 + position, kind, namespace, name, document
                from unnest($16::text[], $17::text[], $18::text[], $19::text[]) with ordinality e (kind, namespace, name, document, position)
                where exists (select from fence)
            ), unregistered as (
                insert into unregistrations (namespace, name, document)
                select * from unnest($20::text[], $21::text[], $22::text[]) where exists (select from fence)
                on conflict (namespace, name) do update set document = excluded.document
            ), settled as (
                delete from unregistrations u using unnest($23::text[], $24::text[]) done (namespace, name)
                where (u.namespace, u.name) = (done.namespace, done.name) and exists (select from fence)
            ), receipted as (
                insert into receipts (digest, document)
                select * from unnest($25::text[], $26::text[]) where exists (select from fence)
                on conflict (digest) do update set document = excluded.document, stored_at = now()
            )
            select revision from fence""";

    /** Small enough that, in a usual busy commit, encoding overlaps with the database's work. */
    private static final int MOST_ROWS = 500;

    private static final int MOST_CHARACTERS = 2 << 20;

    /** The parameters of one execution. */
    record Slice(Tuple parameters, boolean last) {}

    private interface RowWriter<T> {
        int write(Columns columns, T item);
    }

    private final class Table<T> {
        private final Iterator<T> items;
        private final int width;
        private final RowWriter<T> writer;

        Table(Collection<T> items, int width, RowWriter<T> writer) {
            this.items = items.iterator();
            this.width = width;
            this.writer = writer;
        }

        void fill(Tuple parameters) {
            var columns = new Columns(width);
            for (; items.hasNext() && rows < MOST_ROWS && characters < MOST_CHARACTERS; rows++) {
                characters += writer.write(columns, items.next());
            }
            columns.appendTo(parameters);
        }
    }

    private final Commit commit;
    private final List<Table<?>> tables;
    private long revision;
    private int rows;
    private long characters;

    /** The revision is the last stored one. */
    Slicer(Commit commit, long revision) {
        this.commit = commit;
        this.revision = revision;
        Writes writes = commit.writes();
        var receipts = new LinkedHashMap<String, Receipt>();
        commit.receipts().forEach(receipt -> receipts.put(receipt.key(), receipt));
        tables = List.of(
                new Table<>(writes.saved(), 8, Slicer::saved),
                new Table<>(
                        writes.removed(),
                        3,
                        (columns, gone) -> columns.add(
                                Spelling.of(gone.kind()),
                                gone.key().namespace(),
                                gone.key().name())),
                new Table<>(writes.events(), 4, this::event),
                new Table<>(
                        writes.unregistrations(),
                        3,
                        (columns, profile) -> columns.add(
                                profile.cluster().namespace(), profile.cluster().name(), Json.store(profile))),
                new Table<>(
                        writes.settledUnregistrations(), 2, (columns, key) -> columns.add(key.namespace(), key.name())),
                new Table<>(
                        receipts.values(),
                        2,
                        (columns, receipt) -> columns.add(Columns.digest(receipt.key()), Json.store(receipt))));
    }

    /** Throws when an event does not have the revision after the one before it. */
    Slice next() {
        rows = 0;
        characters = 0;
        long before = revision;
        Tuple arrays = Tuple.tuple();
        tables.forEach(table -> table.fill(arrays));
        Tuple parameters = Tuple.of(
                commit.epoch(), before, revision, Json.store(commit.writes().summary()));
        for (int i = 0; i < arrays.size(); i++) parameters.addValue(arrays.getValue(i));
        return new Slice(parameters, tables.stream().noneMatch(table -> table.items.hasNext()));
    }

    private static int saved(Columns columns, Resource resource) {
        InstanceSpec placed = resource instanceof Instance instance ? instance.spec() : null;
        return columns.add(
                Spelling.of(resource.kind()),
                resource.metadata().namespace(),
                resource.metadata().name(),
                Columns.phase(resource),
                placed == null ? null : placed.workload(),
                placed == null ? null : placed.cluster(),
                Columns.labels(resource.metadata().labels()),
                Json.store(resource));
    }

    private int event(Columns columns, Event event) {
        if (event.revision() != revision + 1) {
            throw new IllegalStateException("Revision %d must be followed by %d, not by %d"
                    .formatted(revision, revision + 1, event.revision()));
        }
        revision++;
        Kind kind = event.kind();
        return columns.add(kind == null ? null : Spelling.of(kind), event.namespace(), event.name(), Json.store(event));
    }
}
