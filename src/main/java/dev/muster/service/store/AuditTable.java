package dev.muster.service.store;

import dev.muster.model.AuditRecord;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Changes and refusals lie apart, each with its own retention, so that no number of refusals displaces a change. */
enum AuditTable {
    CHANGES("audit_changes"),
    REFUSALS("audit_refusals");

    /** So many records of a commit can share a row. That keeps the trail's cost apart from the size of an apply. */
    static final int IN_A_ROW = 100;

    final String table;

    AuditTable(String table) {
        this.table = table;
    }

    /** Cuts the records into runs that can share a row. */
    static List<List<AuditRecord>> runs(List<AuditRecord> records) {
        var runs = new ArrayList<List<AuditRecord>>();
        for (int from = 0, to = 1; from < records.size(); to++) {
            if (to < records.size() && to - from < IN_A_ROW && differOnlyInName(records.get(from), records.get(to)))
                continue;
            runs.add(records.subList(from, to));
            from = to;
        }
        return runs;
    }

    private static boolean differOnlyInName(AuditRecord one, AuditRecord other) {
        return one.name() != null && other.name() != null && one.equals(other.named(one.name()));
    }

    /** A run, in the columns of {@link Clause#AUDIT}, which are those that every record has. */
    static @Nullable Object[] row(List<AuditRecord> run) {
        AuditRecord record = run.get(0);
        var names = new StringJoiner(" ");
        for (int i = run.size() - 1; i >= 0; i--) names.add(run.get(i).name());
        return new @Nullable Object[] {
            record.time().toEpochMilli(),
            record.actor(),
            Spelling.of(record.way()),
            record.address(),
            record.operation(),
            spelled(record.kind()),
            record.namespace(),
            record.name() == null ? null : names.toString(),
            Spelling.of(record.outcome())
        };
    }

    static @Nullable String spelled(@Nullable Enum<?> constant) {
        return constant == null ? null : Spelling.of(constant);
    }

    /** Outside a commit. There is at least one record. */
    Future<Void> insert(SqlClient database, List<AuditRecord> records) {
        boolean refusals = this == REFUSALS;
        String sql = """
                insert into %s (time, actor, way, address, operation, kind, namespace, names, outcome%s)
                values (to_timestamp($1::bigint / 1000.0), $2, $3, $4, $5, $6, $7, $8, $9%s)""".formatted(table, refusals ? ", code, count" : "", refusals ? ", $10, $11" : "");
        List<Tuple> rows = records.stream()
                .map(record -> {
                    Tuple values = Tuple.tuple();
                    for (Object value : row(List.of(record)))
                        values.addValue(value instanceof String text ? Columns.text(text) : value);
                    return refusals ? values.addString(spelled(record.code())).addLong(record.count()) : values;
                })
                .toList();
        return database.preparedQuery(sql).executeBatch(rows).mapEmpty();
    }
}
