/** Turns machines into a Kubernetes cluster. Start reading at {@link NodeSetup}. */
@NullMarked
package dev.muster.provider.cloud.kubeadm;

import org.jspecify.annotations.NullMarked;
