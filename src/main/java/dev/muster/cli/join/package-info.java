/** Turns a context of a kubeconfig, or a cloud of a clouds.yaml, into a ProviderConfig and a Cluster. Start reading at {@link Joining}. */
@NullMarked
package dev.muster.cli.join;

import org.jspecify.annotations.NullMarked;
