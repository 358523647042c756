/** Proposes clusters from a pool. The rules are in {@code core.placement}. */
@NullMarked
package dev.muster.service.scheduler;

import org.jspecify.annotations.NullMarked;
