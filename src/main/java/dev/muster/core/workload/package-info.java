/**
 * Keeps a workload's instances equal to what is wanted. Start reading at {@link WorkloadUpkeep}.
 *
 * <p>A {@link Slot} is one replica: an index, and the instances that have it. {@link Pruning} decides which of those go,
 * {@link Vacancies} which new ones are needed, and {@link Progress} and {@link Obstacles} what the status says.
 *
 * <p>What clients may ask begins at {@link WorkloadCommands}. The secrets, volumes and quotas of workloads are here too.
 */
@NullMarked
package dev.muster.core.workload;

import org.jspecify.annotations.NullMarked;
