/**
 * Caches the profiles it is sent, polls those clusters, and reports what changed. Start reading at {@link
 * CollectorVerticle}.
 *
 * <p>It reaches the controller only over gRPC. All of it runs on one event loop, with one timer for all clusters.
 */
@NullMarked
package dev.muster.service.collector;

import org.jspecify.annotations.NullMarked;
