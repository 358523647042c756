/** Provider {@code nodes}: a cluster of plain hosts, each of which runs {@code muster agent} and dials Muster. */
@NullMarked
package dev.muster.provider.nodes;

import org.jspecify.annotations.NullMarked;
