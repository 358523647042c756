/**
 * The TCP bridge, for programs in other languages. Start reading at {@link dev.muster.service.bridge.BridgeVerticle}.
 *
 * <p>It speaks the frames of Vert.x's TCP event bus bridge, but no client's address, header or body is ever put on the
 * bus: an address only picks an operation, and an answer goes only to the socket that asked.
 */
@NullMarked
package dev.muster.service.bridge;

import org.jspecify.annotations.NullMarked;
