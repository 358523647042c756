package dev.muster.service.store;

import static dev.muster.service.store.Columns.Type.JSON;
import static dev.muster.service.store.Columns.Type.NUMBER;
import static dev.muster.service.store.Columns.Type.TEXT;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** The parts that a commit's statement can have. Each takes its rows as arrays, and does nothing unless the fence holds. */
enum Clause {
    INSERT("""
            insert into resources (kind, namespace, name, phase, workload, cluster, labels, document)
            select kind, namespace, name, phase, workload, cluster, labels, convert_from(document, 'UTF8')
            from ROWS (kind, namespace, name, phase, workload, cluster, labels, document) where FENCED""", TEXT, TEXT, TEXT, TEXT, TEXT, TEXT, TEXT, JSON),
    REPLACE("""
            update resources set phase = given.phase, workload = given.workload, cluster = given.cluster, labels = given.labels,
                document = convert_from(given.document, 'UTF8'), status = null, revision = null
            from ROWS (kind, namespace, name, phase, workload, cluster, labels, document) where FOUND and FENCED""", TEXT, TEXT, TEXT, TEXT, TEXT, TEXT, TEXT, JSON),
    RESTATE("""
            update resources set phase = given.phase, revision = given.revision, status = convert_from(given.status, 'UTF8')
            from ROWS (kind, namespace, name, phase, revision, status) where FOUND and FENCED""", TEXT, TEXT, TEXT, TEXT, NUMBER, JSON),
    REMOVE("delete from resources using ROWS (kind, namespace, name) where FOUND and FENCED", TEXT, TEXT, TEXT),
    ALLOCATE("""
            insert into allocations (namespace, name, allocation)
            select namespace, name, convert_from(allocation, 'UTF8') from ROWS (namespace, name, allocation) where FENCED
            on conflict (namespace, name) do update set allocation = excluded.allocation""", TEXT, TEXT, JSON),
    DEALLOCATE("""
            delete from allocations using ROWS (namespace, name)
            where allocations.ctid = (select ctid from allocations where (namespace, name) = (given.namespace, given.name)) and FENCED""", TEXT, TEXT),
    SEAL("""
            insert into secrets (kind, namespace, name, sealed) select * from ROWS (kind, namespace, name, sealed) where FENCED
            on conflict (kind, namespace, name) do update set sealed = excluded.sealed""", TEXT, TEXT, TEXT, TEXT),
    UNSEAL("""
            delete from secrets using ROWS (kind, namespace, name)
            where (secrets.kind, secrets.namespace, secrets.name) = (given.kind, given.namespace, given.name) and FENCED""", TEXT, TEXT, TEXT),
    APPEND("""
            insert into events (revision, kind, namespace, name, document)
            select revision, kind, namespace, name, convert_from(document, 'UTF8')
            from ROWS (revision, kind, namespace, name, document) where FENCED""", NUMBER, TEXT, TEXT, TEXT, JSON),
    UNREGISTER("""
            insert into unregistrations (namespace, name, document)
            select namespace, name, convert_from(document, 'UTF8') from ROWS (namespace, name, document) where FENCED
            on conflict (namespace, name) do update set document = excluded.document""", TEXT, TEXT, JSON),
    SETTLE("""
            delete from unregistrations using ROWS (namespace, name)
            where (unregistrations.namespace, unregistrations.name) = (given.namespace, given.name) and FENCED""", TEXT, TEXT),
    RECEIPT("""
            insert into receipts (digest, document)
            select digest, convert_from(document, 'UTF8') from ROWS (digest, document) where FENCED
            on conflict (digest) do update set document = excluded.document, stored_at = now()""", TEXT, JSON),
    AUDIT("""
            insert into audit_changes (time, actor, way, address, operation, kind, namespace, names, outcome)
            select to_timestamp(time / 1000.0), actor, way, address, operation, kind, namespace, names, outcome
            from ROWS (time, actor, way, address, operation, kind, namespace, names, outcome) where FENCED""", NUMBER, TEXT, TEXT, TEXT, TEXT, TEXT, TEXT, TEXT, TEXT),
    NOTE("""
            insert into changes (number, epoch_before, epoch, resources)
            select number, $1, $1, convert_from(resources, 'UTF8') from ROWS (number, resources) where FENCED""", NUMBER, JSON),
    FORGET("delete from changes using ROWS (number) where changes.number = given.number and FENCED", NUMBER);

    /** The statement's first four parameters: the epoch, the revision before and after, and the summary. */
    private static final String FENCE =
            "with fence as (update state set revision = $3, summary = $4 where epoch = $1 and revision = $2 returning revision)";

    /** A join on the key could be planned, while the table is empty, as a pass over all of it. One on the row's address cannot. */
    private static final String FOUND = """
            resources.ctid = (select ctid from resources where (kind, namespace, name) = (given.kind, given.namespace, given.name))""";

    private static final Map<Set<Clause>, String> STATEMENTS = new ConcurrentHashMap<>();

    private final String sql;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it immutable.
    final List<Columns.Type> types;

    Clause(String sql, Columns.Type... types) {
        this.sql = sql;
        this.types = List.of(types);
    }

    /** It gives a row just when the stored epoch and revision are the expected ones. */
    static String statement(Set<Clause> clauses) {
        return STATEMENTS.computeIfAbsent(clauses, Clause::compose);
    }

    private static String compose(Set<Clause> clauses) {
        var statement = new StringBuilder(FENCE);
        int parameters = 4;
        for (Clause clause : clauses) {
            var arrays = new StringJoiner(", ", "unnest(", ") given");
            for (Columns.Type type : clause.types) arrays.add("$%d::%s[]".formatted(++parameters, type.sql));
            statement.append(", \"%s\" as (%s)"
                    .formatted(
                            clause,
                            clause.sql
                                    .replace("ROWS", arrays.toString())
                                    .replace("FOUND", FOUND)
                                    .replace("FENCED", "exists (select from fence)")));
        }
        return statement + " select revision from fence";
    }
}
