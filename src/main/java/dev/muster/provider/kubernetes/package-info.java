/**
 * Provider {@code kubernetes}: each instance is a ReplicaSet of one pod. Start reading at {@link Connection}.
 *
 * <p>All clusters share one event loop, and a cluster's links share one connection on it.
 */
@NullMarked
package dev.muster.provider.kubernetes;

import org.jspecify.annotations.NullMarked;
