/**
 * Applications: their definitions, their monitors, and the metadata service. Start reading at {@link ApplicationUpkeep}.
 *
 * <p>A monitor never touches an instance. It sets its workload's gate and replicas, and the workload does the rest.
 */
@NullMarked
package dev.muster.core.application;

import org.jspecify.annotations.NullMarked;
