/** Provider {@code external}: clusters that another program runs, and reports on. */
@NullMarked
package dev.muster.provider.external;

import org.jspecify.annotations.NullMarked;
