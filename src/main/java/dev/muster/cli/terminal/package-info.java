/** Text for people. All output goes through {@link dev.muster.cli.terminal.Terminal}, which escapes it. */
@NullMarked
package dev.muster.cli.terminal;

import org.jspecify.annotations.NullMarked;
