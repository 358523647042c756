/** A cluster made of separate hosts: the code that real agents and simulated nodes share. */
@NullMarked
package dev.muster.provider.hosts;

import org.jspecify.annotations.NullMarked;
