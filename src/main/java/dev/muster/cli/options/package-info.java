/** Options and arguments that several commands share, or that belong together, as picocli mixins. */
@NullMarked
package dev.muster.cli.options;

import org.jspecify.annotations.NullMarked;
