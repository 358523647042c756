/**
 * Keeps a workload's instances equal to what is wanted. Start reading at {@link WorkloadUpkeep}.
 *
 * <p>A {@link Slot} is one replica: an index, and the instances that have it. {@link Pruning} decides which of those go,
 * {@link Vacancies} which new ones are needed, and {@link Progress} what the status says.
 */
@NullMarked
package dev.muster.core.workload;

import org.jspecify.annotations.NullMarked;
