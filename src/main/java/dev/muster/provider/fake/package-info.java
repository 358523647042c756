/** Provider {@code fake}: links to simulated clusters, in this process or in {@code muster simulator}. */
@NullMarked
package dev.muster.provider.fake;

import org.jspecify.annotations.NullMarked;
