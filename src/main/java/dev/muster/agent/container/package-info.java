/**
 * Runs containers through the command line of podman or docker. Start reading at {@link Container}.
 *
 * <p>Calls to an engine block, some for minutes, so they run on the threads of {@link EngineCalls}.
 */
@NullMarked
package dev.muster.agent.container;

import org.jspecify.annotations.NullMarked;
