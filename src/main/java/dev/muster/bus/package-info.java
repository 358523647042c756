/**
 * The typed addresses through which verticles talk, and their messages. Start reading at {@link Address}.
 *
 * <p>Each {@code *Bus} class lists what one part serves. Messages are immutable records. An expected "no" is a value in
 * the reply; a failed future means a bug, a timeout or broken I/O.
 *
 * <p>What the ways in share is here too, since no service imports another: {@link Gate} and {@link Permissions}, {@link
 * BodyReading}, {@link LiveFeed} and {@link RequestLog}.
 */
@NullMarked
package dev.muster.bus;

import org.jspecify.annotations.NullMarked;
