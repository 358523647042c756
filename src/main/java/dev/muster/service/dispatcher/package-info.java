/**
 * Makes the controller's orders true through providers, and reports what it sees. Start reading at {@link
 * dev.muster.service.dispatcher.Dispatcher}; the decisions are in {@link dev.muster.core.dispatch.Worklist}.
 *
 * <p>It stores nothing: after a restart the controller sends every order again.
 */
@NullMarked
package dev.muster.service.dispatcher;

import org.jspecify.annotations.NullMarked;
