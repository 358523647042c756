package dev.muster.service.store;

import dev.muster.format.Json;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every table with a column {@code sealed} that the encryption key opens. A rotation, a backup and a start all go by this list. */
enum Sealed {
    SECRETS(
            "secrets",
            "(select document from resources where (kind, namespace, name) = (secrets.kind, secrets.namespace, secrets.name))") {
        @Override
        String owner(String stored) {
            return Json.readResource(stored, null, null).uid();
        }
    },
    AUTHORITIES("authorities", "'" + Authorities.OWNER + "'");

    /** How many values there are in all. */
    static final String COUNT = Stream.of(values())
            .map(each -> "(select count(*) from %s)".formatted(each.table))
            .collect(Collectors.joining(" + ", "(", ")"));

    final String table;
    private final String owner;

    Sealed(String table, String owner) {
        this.table = table;
        this.owner = owner;
    }

    /** Gives each row's address, its value, and what {@link #owner} takes. */
    String query() {
        return "select ctid::text, sealed, %s from %s".formatted(owner, table);
    }

    /** What the value is bound to. */
    String owner(String stored) {
        return stored;
    }
}
