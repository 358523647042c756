/**
 * The REST API as the commands see it. Start reading at {@link dev.muster.cli.client.Api}.
 *
 * <p>Answers stay {@link dev.muster.cli.client.Document}s and never become the model's records: a newer server's fields
 * and phases must pass through, and binding would cost more time than the rest of a command.
 */
@NullMarked
package dev.muster.cli.client;

import org.jspecify.annotations.NullMarked;
