/** gRPC on Vert.x: methods bound from their descriptors, and the model to and from protocol messages. */
@NullMarked
package dev.muster.rpc;

import org.jspecify.annotations.NullMarked;
