package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import java.util.List;
import java.util.Optional;

/** What a file says about the cluster or cloud that is to be registered. */
public sealed interface Joinable permits Kubeconfig, CloudsFile {
    /** For the cluster, unless the user gives one. */
    String name();

    String provider();

    /** The provider's part of a ProviderConfig's spec. */
    Document credentials();

    List<String> warnings();

    /** A cluster's spec, with what the file says about it. */
    Document appliedTo(Document spec);

    /** How a registered cluster of this provider differs from this one, if it is another. */
    Optional<String> difference(Document cluster, Document config);

    /** What to do about a registered cluster that is this one all the same. */
    String ifMoved();
}
