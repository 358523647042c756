/**
 * The gRPC server. Start reading at {@code GrpcVerticle}.
 *
 * <p>It authenticates, checks a message's form, and turns calls into bus messages. It holds no rules.
 */
@NullMarked
package dev.muster.service.grpc;

import org.jspecify.annotations.NullMarked;
