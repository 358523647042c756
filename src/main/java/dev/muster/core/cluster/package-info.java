/**
 * Decisions about clusters: registration, news of their health and room, drains, failover and deletion. Their
 * credentials and their schedulers are here too. Start reading at {@link Registration}.
 */
@NullMarked
package dev.muster.core.cluster;

import org.jspecify.annotations.NullMarked;
