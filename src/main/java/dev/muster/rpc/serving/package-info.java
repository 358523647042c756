/** What the ports that speak HTTP have in common: the bounds on their connections. */
@NullMarked
package dev.muster.rpc.serving;

import org.jspecify.annotations.NullMarked;
