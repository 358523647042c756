/**
 * The {@code muster} program. Start reading at {@link dev.muster.cli.Main}, which lists the commands.
 *
 * <p>Most commands are clients of the REST API. Those load neither Vert.x nor the logging system, so that they
 * start quickly.
 */
@NullMarked
package dev.muster.cli;

import org.jspecify.annotations.NullMarked;
