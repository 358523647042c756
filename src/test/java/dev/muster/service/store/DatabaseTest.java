package dev.muster.service.store;

import static dev.muster.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import dev.muster.testing.TestDatabase;
import io.vertx.pgclient.SslMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
    @Test
    void aUrlIsDecodedAndItsPasswordIsNeverShown() {
        Database database =
                Database.parse("postgres://me:p%2Fa+s@s@[::1]/fleet?sslmode=verify-full&sslrootcert=/ca.pem");

        assertThat(database)
                .isEqualTo(new Database(
                        new HostPort("::1", 5432), "fleet", "me", "p/a+s@s", SslMode.VERIFY_FULL, "/ca.pem"));
        assertThat(database).hasToString("postgresql://me@[::1]:5432/fleet");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql://me:hunter2@localhost/db",
                "postgresql://me:hunter2@localhost",
                "postgresql://me:hunter2@localhost:99999/db",
                "postgresql://me:hunter2%@localhost/db",
                "postgresql://me:hunter2/x@localhost/db",
                "postgresql://me@localhost/db?password=hunter2",
                "postgresql://me:hunter2@localhost/db?sslmode=maybe",
                "postgresql://me:hunter2@localhost/db?sslmode=verify-full",
                "postgresql://me:hunter2@localhost/db?sslrootcert=/ca.pem"
            })
    void aBadUrlIsRefusedWithoutQuotingIt(String url) {
        assertThatThrownBy(() -> Database.parse(url))
                .isInstanceOf(InvalidField.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aWrongPasswordIsNamedButNotShown() {
        Database wrong = Database.parse(TestDatabase.url(TestDatabase.create()).replaceFirst(":\\w+@", ":hunter2@"));

        assertThatThrownBy(() -> new StoreClient(wrong))
                .hasMessageContaining("password authentication failed")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void anEncodingThatCannotHoldEveryTextIsRefused() {
        Database latin = TestDatabase.create("encoding 'LATIN1' template template0");

        assertThatThrownBy(() -> new StoreClient(latin)).hasMessageContaining("has the encoding LATIN1");
    }

    @Test
    void migrationsReachTheKnownVersionAndANewerOneIsRefused() {
        Database database = Database.parse(TestDatabase.url(TestDatabase.create()));
        sql(database, "create table of_another_program (id int)");
        new StoreClient(database).close();
        assertThat(sql(database, "select max(version::int) from muster.flyway_schema_history"))
                .containsExactly(Integer.toString(Schema.VERSION));

        sql(database, "update muster.flyway_schema_history set version = '999' where version = '1'");
        assertThatThrownBy(() -> new StoreClient(database)).hasMessageContaining("has schema version 999");
    }
}
