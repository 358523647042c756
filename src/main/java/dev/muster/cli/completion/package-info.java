/**
 * What may come next on a command line. Start reading at {@link dev.muster.cli.completion.Completer}.
 *
 * <p>All of it follows from the commands' own options and synopses, so a new command needs nothing here.
 */
@NullMarked
package dev.muster.cli.completion;

import org.jspecify.annotations.NullMarked;
