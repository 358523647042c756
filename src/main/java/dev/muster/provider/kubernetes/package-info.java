/**
 * Provider {@code kubernetes}: each instance is a ReplicaSet, with one pod or one Job. Start reading at {@link Connection}.
 *
 * <p>All clusters share one event loop, and a cluster's links share one connection on it.
 */
@NullMarked
package dev.muster.provider.kubernetes;

import org.jspecify.annotations.NullMarked;
