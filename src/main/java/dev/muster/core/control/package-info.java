/**
 * The controller as a state machine: it takes commands, news, schedulers' answers and the time, and gives out batches
 * to commit and questions for schedulers. Start reading at {@link Controller}.
 */
@NullMarked
package dev.muster.core.control;

import org.jspecify.annotations.NullMarked;
