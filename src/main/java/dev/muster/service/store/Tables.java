package dev.muster.service.store;

import dev.muster.service.store.BackupFormat.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** A blocking session on the tables of one schema, whichever those are. Backups are made and loaded through it. */
final class Tables implements AutoCloseable {
    static final String HISTORY = "flyway_schema_history";

    /** They tell of the processes that run now, or of the tables themselves. Their rows are never saved or loaded. */
    private static final Set<String> LEFT_OUT = Set.of("lease", "members", "changes", HISTORY);

    private static final int CONNECT_SECONDS = 10;

    private final Connection connection;

    private Tables(Connection connection) {
        this.connection = connection;
    }

    /** No limit that the database sets for statements applies: these take as long as the tables are large. */
    static Tables connect(Database database, String sessionName) throws SQLException {
        var source = database.dataSource();
        source.setLoginTimeout(CONNECT_SECONDS);
        var tables = new Tables(source.getConnection());
        try {
            tables.connection.setClientInfo("ApplicationName", sessionName);
            tables.run("set statement_timeout = 0; set idle_session_timeout = 0; set intervalstyle = postgres");
            tables.use(Database.SCHEMA);
            return tables;
        } catch (SQLException failure) {
            tables.close();
            throw failure;
        }
    }

    void use(String schema) throws SQLException {
        run("set search_path = " + quoted(schema));
    }

    /** With the columns that can be written. */
    List<Table> all() throws SQLException {
        var tables = new ArrayList<Table>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("""
                        select relname, array(select attname::text from pg_attribute
                            where attrelid = pg_class.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum)
                        from pg_class join pg_namespace on pg_namespace.oid = relnamespace
                        where nspname = current_schema() and relkind = 'r' order by relname""")) {
            while (rows.next())
                tables.add(new Table(
                        rows.getString(1), List.of((String[]) rows.getArray(2).getArray())));
        }
        return tables;
    }

    /** Those that a backup holds. */
    List<Table> saved() throws SQLException {
        return all().stream().filter(table -> !LEFT_OUT.contains(table.name())).toList();
    }

    boolean has(String name) throws SQLException {
        return all().stream().anyMatch(table -> table.name().equals(name));
    }

    void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first column of every row. */
    List<String> texts(String query) throws SQLException {
        var texts = new ArrayList<String>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) texts.add(rows.getString(1));
        }
        return texts;
    }

    /** Of a query that gives one. */
    long number(String query) throws SQLException {
        return Long.parseLong(texts(query).get(0));
    }

    CopyManager copying() throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    /** As COPY takes it. */
    static String withColumns(Table table) {
        return quoted(table.name())
                + table.columns().stream().map(Tables::quoted).collect(Collectors.joining(", ", " (", ")"));
    }

    static String names(Collection<Table> tables) {
        return tables.stream().map(table -> quoted(table.name())).collect(Collectors.joining(", "));
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Any thread may call it, also while another waits for the database. What is not committed is undone. */
    void abort() throws SQLException {
        connection.abort(Runnable::run);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
