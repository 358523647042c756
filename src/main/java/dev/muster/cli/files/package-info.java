/** Files and what goes in them: the user's, on their way to the server; the examples; and made-up fleets. */
@NullMarked
package dev.muster.cli.files;

import org.jspecify.annotations.NullMarked;
