/** Turns one context of a kubeconfig into a ProviderConfig and a Cluster. Start reading at {@link Kubeconfig}. */
@NullMarked
package dev.muster.cli.join;

import org.jspecify.annotations.NullMarked;
