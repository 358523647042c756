package dev.muster.service.bridge;

import dev.muster.bus.EventFilter;
import dev.muster.bus.IdempotencyKeys;
import dev.muster.core.Terms;
import dev.muster.format.EntityTags;
import dev.muster.model.Default;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import dev.muster.model.Purview;
import dev.muster.model.Require;
import org.jspecify.annotations.Nullable;

/** The headers that each sort of operation takes. They stand for the path, query and headers of the REST API. */
final class Headers {
    private static final int LONGEST_PAGE = 5000;

    private Headers() {}

    /** What a request is about, as far as its headers say. */
    interface Aim {
        default @Nullable String namespace() {
            return null;
        }

        default @Nullable String name() {
            return null;
        }
    }

    record Subject(@Default(Key.DEFAULT_NAMESPACE) String namespace, String name) implements Aim {
        Subject {
            requireNames(namespace, name);
        }

        Key key() {
            return new Key(namespace, name);
        }
    }

    /** Without a namespace, of all. */
    record Listing(
            @Nullable String namespace,
            @Default("") String selector,
            @Nullable String workload,
            @Nullable String cluster,
            @Nullable String phase,
            @Default("500") int limit,
            @Default("") String cursor)
            implements Aim {
        Listing {
            requireNames(namespace, null);
            if (workload != null) Require.name("workload", workload);
            if (cluster != null) Require.name("cluster", cluster);
            Require.between("limit", limit, 1, LONGEST_PAGE);
        }
    }

    record Creation(
            @Default(Key.DEFAULT_NAMESPACE) String namespace,
            boolean dryRun,
            @Nullable String idempotencyKey) implements Aim {
        Creation {
            requireNames(namespace, null);
            requireKey(idempotencyKey);
        }
    }

    record Change(
            @Default(Key.DEFAULT_NAMESPACE) String namespace,
            String name,
            boolean dryRun,
            @Nullable String idempotencyKey,
            @Nullable String ifMatch)
            implements Aim {
        Change {
            requireNames(namespace, name);
            requireKey(idempotencyKey);
        }

        Key key() {
            return new Key(namespace, name);
        }

        Outcome<Terms> terms(Call call) {
            if (ifMatch == null) return new Outcome.Ok<>(call.terms(dryRun, null));
            return EntityTags.parse("headers.ifMatch", ifMatch)
                    .then(tags -> new Outcome.Ok<>(call.terms(dryRun, tags)));
        }
    }

    record Removal(
            @Default(Key.DEFAULT_NAMESPACE) String namespace,
            String name,
            boolean force,
            boolean dryRun,
            @Nullable String idempotencyKey,
            @Nullable String ifMatch)
            implements Aim {
        Removal {
            requireNames(namespace, name);
            requireKey(idempotencyKey);
        }

        Change change() {
            return new Change(namespace, name, dryRun, idempotencyKey, ifMatch);
        }
    }

    record Applying(
            @Nullable String owner,
            boolean prune,
            boolean pruneClusters,
            boolean allowEmpty,
            boolean force,
            boolean dryRun,
            @Nullable String idempotencyKey)
            implements Aim {
        Applying {
            var unused = new Ownership(owner, prune, pruneClusters, allowEmpty, force);
            requireKey(idempotencyKey);
        }

        Ownership ownership() {
            return new Ownership(owner, prune, pruneClusters, allowEmpty, force);
        }
    }

    record Following(
            @Nullable Kind kind,
            @Nullable String namespace,
            @Nullable String name,
            @Nullable Long after) implements Aim {
        Following {
            requireNames(namespace, name);
            requireRevision(after);
        }

        EventFilter filter(Purview purview) {
            return new EventFilter(kind, namespace, name, purview);
        }
    }

    record History(
            @Nullable Kind kind,
            @Nullable String namespace,
            @Nullable String name,
            @Nullable Long after,
            @Default("500") int limit)
            implements Aim {
        History {
            requireNames(namespace, name);
            requireRevision(after);
            Require.between("limit", limit, 1, LONGEST_PAGE);
        }
    }

    private static void requireNames(@Nullable String namespace, @Nullable String name) {
        if (namespace != null) Require.name("namespace", namespace);
        if (name != null) Require.name("name", name);
    }

    private static void requireKey(@Nullable String key) {
        Require.that(key == null || IdempotencyKeys.isValid(key), "idempotencyKey", "must be " + IdempotencyKeys.FORM);
    }

    private static void requireRevision(@Nullable Long after) {
        Require.that(after == null || after >= 0, "after", "must be 0 or more");
    }
}
