/** What an agent keeps in its data directory, so that it needs no link to carry on. Everything here blocks. */
@NullMarked
package dev.muster.agent.disk;

import org.jspecify.annotations.NullMarked;
