/**
 * Puts a server together: its data directory, its database and its verticles. Start reading at {@link Server}.
 *
 * <p>No rules live here. This code runs on the thread that starts or stops the server, and may block.
 */
@NullMarked
package dev.muster.server;

import org.jspecify.annotations.NullMarked;
