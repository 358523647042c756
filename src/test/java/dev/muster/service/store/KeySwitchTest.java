package dev.muster.service.store;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.Empty;
import dev.muster.bus.KeyBus;
import dev.muster.bus.StoreBus;
import dev.muster.bus.TlsBus;
import dev.muster.model.AuditRecord;
import dev.muster.model.Confidential;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Origin;
import dev.muster.model.Secret;
import dev.muster.testing.TestDatabase;
import io.vertx.core.Future;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A rotation in the store, cut short after each of its steps. */
@Tag("backends")
class KeySwitchTest {
    private static final String FIRST = "ab".repeat(32);
    private static final int SECRETS = 70;

    private final Database database = TestDatabase.create();
    private final Disk disk = new Disk(FIRST);

    private static final class Disk implements Vault.Shelf {
        volatile String keys;

        Disk(String keys) {
            this.keys = keys;
        }

        @Override
        public String read() {
            return keys;
        }

        @Override
        public void write(String all) {
            keys = all;
        }
    }

    @Test
    void afterASwitchTheNewKeyAloneOpensAllThatIsOrWasBeingWritten() throws IOException {
        try (var store = filled()) {
            Future<KeyBus.Resealed> switched = KeyBus.SWITCH.ask(store.vertx.eventBus(), order(store));
            store.save(List.of(secret("meanwhile")));
            assertThat(await(switched)).isEqualTo(new KeyBus.Resealed(SECRETS, 0));
        }
        assertThat(opened(new Disk(disk.keys.lines().toList().get(1)))).isEqualTo(SECRETS + 1);
        assertThatThrownBy(() -> opened(new Disk(FIRST))).hasMessageContainingAll("does not have it", "--without-key");
    }

    @Test
    void theCertificateAuthorityIsSealedAnewToo() throws IOException {
        Confidential authority;
        try (var store = started(disk, false)) {
            store.takeOver();
            authority = store.ask(TlsBus.AUTHORITY, Empty.VALUE);
            assertThat(store.ask(KeyBus.SWITCH, order(store))).isEqualTo(new KeyBus.Resealed(1, 0));
        }
        try (var store = started(new Disk(disk.keys.lines().toList().get(1)), false)) {
            assertThat(store.ask(TlsBus.AUTHORITY, Empty.VALUE)).isEqualTo(authority);
        }
    }

    @Test
    void aKeyThatWasKeptButNeverSwitchedToSealsNothing() throws IOException {
        try (var store = filled()) {
            store.ask(KeyBus.DRAFT, Empty.VALUE);
        }
        try (var store = started(disk, false)) {
            store.takeOver();
            store.save(List.of(secret("later")));
        }
        assertThat(opened(new Disk(FIRST))).isEqualTo(SECRETS + 1);
    }

    @Test
    void aSwitchThatBreaksOffHalfwayOrIsFencedChangesNothing() throws IOException {
        try (var store = filled()) {
            TestDatabase.sql(
                    database, "alter table muster.secrets add constraint halfway check (name <> 's50') not valid");
            assertThatThrownBy(() -> store.ask(KeyBus.SWITCH, order(store))).hasMessageContaining("halfway");
            TestDatabase.sql(database, "alter table muster.secrets drop constraint halfway");

            store.takeOver();
            TestDatabase.sql(database, "update muster.state set epoch = epoch + 1");
            assertThatThrownBy(() -> store.ask(KeyBus.SWITCH, order(store))).hasMessageContaining("is over");
        }
        assertThat(opened(new Disk(FIRST))).isEqualTo(SECRETS);
        assertThat(TestDatabase.sql(database, "select id from muster.audit_changes"))
                .isEmpty();
    }

    @Test
    void aMemberThatMissedTheKeyCannotLoadTheFleetUntilItsFileHasIt() throws IOException {
        try (var store = filled()) {
            store.ask(KeyBus.SWITCH, order(store));
        }
        var stale = new Disk(FIRST);
        try (var store = new StoreClient(database, Vault.on(stale))) {
            assertThatThrownBy(() -> store.ask(StoreBus.FOLLOW, Empty.VALUE))
                    .hasMessageContaining("encryption.key lacks");
            stale.keys = disk.keys;
            assertThat(open(store)).isEqualTo(SECRETS);
        }
    }

    @Test
    void aDatabaseWithoutAFingerprintTakesOnlyAKeyThatOpensIt() throws IOException {
        filled().close();
        TestDatabase.sql(database, "update muster.state set key_fingerprint = null");

        assertThatThrownBy(() -> opened(new Disk("cd".repeat(32)))).hasMessageContaining("another key");
        assertThat(opened(disk)).isEqualTo(SECRETS);
    }

    @Test
    void whatALostKeySealedIsLeftAloneAndOpensWhenItIsFound() throws IOException {
        filled().close();
        var other = new Disk("cd".repeat(32));
        try (var store = started(other, true)) {
            assertThat(open(store)).isZero();
            assertThat(store.ask(KeyBus.SWITCH, order(store))).isEqualTo(new KeyBus.Resealed(0, SECRETS));
        }
        other.write(other.read() + FIRST);
        assertThat(opened(other)).isEqualTo(SECRETS);
    }

    private StoreClient filled() throws IOException {
        StoreClient store = started(disk, false);
        store.takeOver();
        store.save(IntStream.range(0, SECRETS).mapToObj(i -> secret("s" + i)).toList());
        return store;
    }

    private StoreClient started(Disk keys, boolean withoutKey) throws IOException {
        var store = new StoreClient(database, Vault.on(keys));
        try {
            store.ask(KeyBus.CLAIM, withoutKey);
            return store;
        } catch (IllegalStateException refused) {
            store.close();
            throw refused;
        }
    }

    private long opened(Disk keys) throws IOException {
        try (var store = started(keys, false)) {
            return open(store);
        }
    }

    private static long open(StoreClient store) {
        return store.takeOver().snapshot().resources().stream()
                .filter(resource ->
                        resource.spec().equals(secret(resource.key().name()).spec()))
                .count();
    }

    private static KeyBus.Switch order(StoreClient store) {
        return new KeyBus.Switch(
                store.epoch,
                store.ask(KeyBus.DRAFT, Empty.VALUE).fingerprint(),
                AuditRecord.accepted(
                        Instant.now(), "admin", Origin.SERVER, AuditRecord.Target.NONE, AuditRecord.Result.CHANGED));
    }

    private static Secret secret(String name) {
        return new Secret(
                Metadata.of(new Key("default", name), Map.of()).created("uid-" + name, Instant.EPOCH),
                new Secret.Spec(null, Map.of("key", new Confidential("é " + name))),
                new Secret.Status(Map.of("key", 1L)));
    }
}
