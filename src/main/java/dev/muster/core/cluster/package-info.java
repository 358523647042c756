/** Decisions about clusters: registration, news of their health and room, failover. Start reading at {@link Registration}. */
@NullMarked
package dev.muster.core.cluster;

import org.jspecify.annotations.NullMarked;
