/**
 * The gRPC server. Start reading at {@link GrpcVerticle}.
 *
 * <p>It authenticates, checks a message's form, and turns calls into bus messages. It holds no rules.
 */
@NullMarked
package dev.muster.service.grpc;

import org.jspecify.annotations.NullMarked;
