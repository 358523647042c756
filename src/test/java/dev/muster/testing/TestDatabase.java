package dev.muster.testing;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.server.EmbeddedDatabase;
import dev.muster.service.store.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Empty databases in one real PostgreSQL, which all tests of a JVM share and which ends with it. */
public final class TestDatabase {
    private static Database server;
    private static int made;

    private TestDatabase() {}

    public static Database create() {
        return create("");
    }

    /** The options follow {@code create database NAME}. */
    public static synchronized Database create(String options) {
        if (server == null) server = start();
        String name = "test_" + ++made;
        sql(server, "create database " + name + " " + options);
        return new Database(server.address(), name, server.user(), server.password(), server.sslMode(), null);
    }

    /** The value for {@code database.url}. */
    public static String url(Database database) {
        return "postgresql://%s:%s@%s/%s"
                .formatted(database.user(), database.password(), database.address(), database.name());
    }

    /** Runs a statement, and gives the first column of its rows. */
    public static List<String> sql(Database database, String sql) {
        try (Connection connection = database.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            var values = new ArrayList<String>();
            if (statement.execute(sql)) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) values.add(rows.getString(1));
                }
            }
            return values;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure.getMessage(), failure);
        }
    }

    private static Database start() {
        try {
            Path directory = Files.createTempDirectory("muster-postgres-");
            EmbeddedDatabase embedded = EmbeddedDatabase.start(directory);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> discard(embedded, directory)));
            return embedded.database();
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static void discard(EmbeddedDatabase embedded, Path directory) {
        try {
            embedded.close();
            DurableFiles.deleteTree(directory);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
