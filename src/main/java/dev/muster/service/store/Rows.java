package dev.muster.service.store;

import dev.muster.core.Writes;
import dev.muster.format.Json;
import dev.muster.model.Cluster;
import dev.muster.model.Credentials;
import dev.muster.model.Default;
import dev.muster.model.Instance;
import dev.muster.model.InstanceSpec;
import dev.muster.model.Kind;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Secret;
import dev.muster.model.Spelling;
import io.vertx.sqlclient.Row;
import org.jspecify.annotations.Nullable;

/**
 * How resources lie in the tables. A status changes far more often than the rest, and a cluster's allocation with every
 * placement, so each is written on its own, and laid over the document when that is read.
 */
final class Rows {
    /** What {@link #read} needs, of a table or subquery called {@code resources}. */
    static final String COLUMNS = """
            resources.document, resources.status, resources.revision,
            case when resources.kind = 'Cluster' then (
                select allocation from allocations where (namespace, name) = (resources.namespace, resources.name)) end""";

    /** What {@link #readWithSecrets} needs. */
    static final String COLUMNS_WITH_SECRETS = COLUMNS + """
            , case when resources.kind in ('ProviderConfig', 'Secret') then (
                select sealed from secrets where (kind, namespace, name) = (resources.kind, resources.namespace, resources.name)) end""";

    /** Every stored cluster with instances has one. */
    record Allocation(@Default("{}") Resources allocated, int instances) {
        static final Allocation NONE = new Allocation(Resources.NONE, 0);

        static Allocation of(@Nullable Resource resource) {
            return resource instanceof Cluster cluster
                    ? new Allocation(
                            cluster.status().allocated(), cluster.status().instances())
                    : NONE;
        }
    }

    private Rows() {}

    /** The row begins with {@link #COLUMNS}. */
    static Resource read(Row row) {
        Resource resource = Json.readResource(row.getString(0), row.getString(1), row.getLong(2));
        String stored = row.getString(3);
        if (stored == null || !(resource instanceof Cluster cluster)) return resource;
        Allocation allocation = Json.read(stored, Allocation.class);
        return cluster.withStatus(cluster.status().withAllocation(allocation.allocated(), allocation.instances()));
    }

    /** Secrets that the key does not open are left out, and stay stored as they are. */
    static Resource readWithSecrets(Row row, Vault vault) {
        Resource resource = read(row);
        String sealed = row.getString(4);
        String spec = sealed == null ? null : vault.open(resource.uid(), sealed).orElse(null);
        if (spec == null) return resource;
        if (resource instanceof Secret secret)
            return new Secret(secret.metadata(), Json.read(spec, Secret.Spec.class), secret.status());
        var config = (ProviderConfig) resource;
        return new ProviderConfig(config.metadata(), Json.read(spec, Credentials.class), config.status());
    }

    static boolean isSealed(Kind kind) {
        return kind == Kind.PROVIDER_CONFIG || kind == Kind.SECRET;
    }

    static Object[] sealed(Resource resource, Vault vault) {
        return new Object[] {
            Spelling.of(resource.kind()),
            resource.metadata().namespace(),
            resource.metadata().name(),
            vault.seal(resource.uid(), Json.reveal(resource.spec()))
        };
    }

    /** The least that brings the resource's own row up to date; none if that is right as it is. */
    static @Nullable Clause clauseFor(Writes.Saved saved) {
        Resource stored = saved.stored();
        Resource resource = saved.resource();
        if (stored == null) return Clause.INSERT;
        if (!stored.spec().equals(resource.spec()) || !stored.metadata().equalsButForRevision(resource.metadata()))
            return Clause.REPLACE;
        boolean onlyAllocation = stored instanceof Cluster was
                && resource instanceof Cluster is
                && was.status()
                        .withAllocation(is.status().allocated(), is.status().instances())
                        .equals(is.status());
        return onlyAllocation ? null : Clause.RESTATE;
    }

    static @Nullable Object[] whole(Resource resource) {
        InstanceSpec placed = resource instanceof Instance instance ? instance.spec() : null;
        return new @Nullable Object[] {
            Spelling.of(resource.kind()),
            resource.metadata().namespace(),
            resource.metadata().name(),
            Spelling.of(resource.phase()),
            placed == null ? null : placed.workload(),
            placed == null ? null : placed.cluster(),
            Columns.labels(resource.metadata().labels()),
            Json.storeBytes(resource)
        };
    }

    static Object[] status(Resource resource) {
        return new Object[] {
            Spelling.of(resource.kind()),
            resource.metadata().namespace(),
            resource.metadata().name(),
            Spelling.of(resource.phase()),
            resource.metadata().revision(),
            Json.storeBytes(resource.status())
        };
    }

    static Object[] allocation(Resource cluster) {
        return new Object[] {
            cluster.metadata().namespace(), cluster.metadata().name(), Json.storeBytes(Allocation.of(cluster))
        };
    }
}
