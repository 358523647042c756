/**
 * Talks to one API server: signs in, calls, and keeps copies by watch. Start reading at {@link ApiServer}.
 *
 * <p>Each object here belongs to one event loop, and blocks none. It uses only the address and the credentials that it is
 * given: no file, variable or proxy of this machine.
 */
@NullMarked
package dev.muster.provider.kubernetes.client;

import org.jspecify.annotations.NullMarked;
