package dev.muster.service.grpc;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.model.Problem;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Methods;
import dev.muster.rpc.PeerText;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves methods so that every call gets an answer: one whose message cannot be read gets a status that says so. */
final class Calls {
    private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

    private Calls() {}

    interface Reader<Q> {
        Q read(byte[] message) throws InvalidProtocolBufferException;
    }

    /** One request and one reply. A future that fails with {@link CallFailed} sets the status; any other failure is {@code UNAVAILABLE}. */
    static <Q, A> void unary(
            GrpcServer server,
            Methods<?, A> method,
            Reader<Q> reader,
            BiFunction<Q, GrpcServerRequest<?, A>, Future<A>> handler) {
        single(
                server,
                method,
                reader,
                (request, call) -> handler.apply(request, call)
                        .onSuccess(answer -> {
                            if (!call.response().isCancelled()) call.response().end(answer);
                        })
                        .onFailure(cause -> fail(
                                call.response(),
                                cause instanceof CallFailed failed ? failed.status() : GrpcStatus.UNAVAILABLE,
                                String.valueOf(cause.getMessage()))));
    }

    /** One request; the handler writes the replies. */
    static <Q, A> void single(
            GrpcServer server, Methods<?, A> method, Reader<Q> reader, BiConsumer<Q, GrpcServerRequest<?, A>> handler) {
        server.callHandler(undecoded(method), call -> {
            refuseUnreadable(call);
            call.endHandler(ended -> fail(call.response(), GrpcStatus.INVALID_ARGUMENT, "The call has no message."));
            call.handler(message -> {
                ignoreTheRest(call);
                handle(call, message, reader, handler);
            });
        });
    }

    /** A reply for each request, until the caller ends. It reads no faster than the caller does. */
    static <Q, A> void each(GrpcServer server, Methods<?, A> method, Reader<Q> reader, Function<Q, A> handler) {
        server.callHandler(undecoded(method), call -> {
            GrpcServerResponse<Buffer, A> response = call.response();
            refuseUnreadable(call);
            call.endHandler(ended -> response.end());
            call.handler(message -> {
                boolean handled =
                        handle(call, message, reader, (request, same) -> response.write(handler.apply(request)));
                if (!handled) {
                    ignoreTheRest(call);
                } else if (response.writeQueueFull()) {
                    call.pause();
                    response.drainHandler(drained -> call.resume());
                }
            });
        });
    }

    static void fail(GrpcServerResponse<?, ?> response, GrpcStatus status, String message) {
        if (!response.isCancelled())
            response.status(status).statusMessage(PeerText.forStatus(message)).end();
    }

    static CallFailed failure(Problem problem) {
        return new CallFailed(statusOf(problem), problem.detail() + " " + problem.remedy());
    }

    /** By the HTTP status, so that a new code needs nothing here. */
    static GrpcStatus statusOf(Problem problem) {
        return switch (problem.status()) {
            case 400 -> GrpcStatus.INVALID_ARGUMENT;
            case 401 -> GrpcStatus.UNAUTHENTICATED;
            case 403 -> GrpcStatus.PERMISSION_DENIED;
            case 404 -> GrpcStatus.NOT_FOUND;
            case 413, 429 -> GrpcStatus.RESOURCE_EXHAUSTED;
            case 500 -> GrpcStatus.INTERNAL;
            case 502, 503 -> GrpcStatus.UNAVAILABLE;
            default -> GrpcStatus.FAILED_PRECONDITION;
        };
    }

    /** Runs the action when the caller of a stream of replies has gone, perhaps more than once. */
    static void whenGone(GrpcServerRequest<?, ?> call, Runnable action) {
        call.errorHandler(error -> action.run());
        call.exceptionHandler(cause -> action.run());
        call.response().exceptionHandler(cause -> action.run());
    }

    private static <Q, A> boolean handle(
            GrpcServerRequest<?, A> call,
            Buffer message,
            Reader<Q> reader,
            BiConsumer<Q, GrpcServerRequest<?, A>> handler) {
        try {
            handler.accept(reader.read(message.getBytes()), call);
            return true;
        } catch (InvalidProtocolBufferException garbled) {
            fail(
                    call.response(),
                    GrpcStatus.INVALID_ARGUMENT,
                    "The message is not what %s takes: %s".formatted(call.fullMethodName(), garbled.getMessage()));
        } catch (RuntimeException bug) {
            Reception.idOf(call).log(() -> LOG.error("The handler of {} threw", call.fullMethodName(), bug));
            fail(call.response(), GrpcStatus.INTERNAL, "Muster failed on this call. Its log has the cause.");
        }
        return false;
    }

    private static void refuseUnreadable(GrpcServerRequest<?, ?> call) {
        call.invalidMessageHandler(invalid -> {
            ignoreTheRest(call);
            Problem problem = Intake.refusalOf(call).orElse(Intake.UNREADABLE);
            fail(call.response(), statusOf(problem), problem.detail() + " " + problem.remedy());
        });
    }

    private static void ignoreTheRest(GrpcServerRequest<?, ?> call) {
        call.handler(ignored -> {}).invalidMessageHandler(ignored -> {}).endHandler(ended -> {});
    }

    private static <A> ServiceMethod<Buffer, A> undecoded(Methods<?, A> method) {
        ServiceMethod<?, A> typed = method.server();
        return ServiceMethod.server(
                typed.serviceName(), typed.methodName(), typed.encoder(), GrpcMessageDecoder.IDENTITY);
    }
}
