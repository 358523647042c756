package dev.muster.cli.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Target;
import dev.muster.format.Source;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.Optional;

/** The two resources of one join. It changes nothing that was registered for another cluster under the same name. */
public final class Joining {
    /** On a ProviderConfig that a join made, and that a later one may therefore replace. */
    private static final String MADE_FOR = "muster.dev/joined-cluster";

    private final Target cluster;
    private final Joinable joined;
    private final Optional<Document> registered;

    /** Reads what is registered. Throws {@link Failure} when the name is taken. */
    public Joining(Api api, Target cluster, Joinable joined) {
        this.cluster = cluster;
        this.joined = joined;
        registered = api.find(cluster, absent -> {});

        var config = new Target(Kind.PROVIDER_CONFIG, cluster.namespace(), cluster.name());
        Optional<Document> stored = api.find(config, absent -> {});
        registered.ifPresent(found -> requireSameCluster(found, stored.orElse(Document.EMPTY)));
        stored.ifPresent(found -> {
            if (!found.get("metadata.annotations").fields().containsKey(MADE_FOR)) {
                throw new Failure(
                        config + " exists, and `muster join` did not make it.",
                        "Give the cluster another name with --name, or change that one with `muster apply`.");
            }
        });
    }

    public boolean isNew() {
        return registered.isEmpty();
    }

    /** For one apply. */
    public Source documents(JoinOptions options) {
        Document config = JoinOptions.set(
                        blank(Kind.PROVIDER_CONFIG), cluster.name(), "metadata", "annotations", MADE_FOR)
                .with("spec", Document.EMPTY.with(joined.provider(), joined.credentials()));
        Document base = registered.orElseGet(() -> blank(Kind.CLUSTER));
        Document spec = joined.appliedTo(base.get("spec"))
                .with("provider", Document.of(joined.provider()))
                .with("providerConfig", Document.of(cluster.name()));
        Document both = Document.of(List.of(config, options.appliedTo(base.with("spec", spec))));
        return new Source("", both.json().getBytes(UTF_8));
    }

    /** Many kubeconfigs call their context {@code default}, so a name alone does not show that it is the same cluster. */
    private void requireSameCluster(Document found, Document config) {
        String provider = found.text("spec.provider");
        Optional<String> difference = provider.equals(joined.provider())
                ? joined.difference(found, config)
                : Optional.of("provider " + provider);
        if (difference.isEmpty()) return;
        throw new Failure(
                "%s is registered already, with %s.".formatted(cluster, difference.get()),
                "Give this one another name with --name. " + joined.ifMoved());
    }

    private Document blank(Kind kind) {
        return Document.EMPTY
                .with("apiVersion", Document.of(Resource.API_VERSION))
                .with("kind", Document.of(Spelling.of(kind)))
                .with(
                        "metadata",
                        Document.EMPTY
                                .with("name", Document.of(cluster.name()))
                                .with("namespace", Document.of(cluster.namespace())));
    }
}
