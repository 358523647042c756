package dev.muster.service.grpc;

import dev.muster.bus.Gate;
import dev.muster.model.Principal;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes a connection when a token that was used on it lapses. That ends every kind of stream, in the way that its service
 * already copes with, and the caller learns the cause when it calls again.
 */
final class Callers {
    private static final Logger LOG = LoggerFactory.getLogger(Callers.class);

    private final Gate gate;

    /** For each connection, what ends the watch of each token, by its uid. */
    private final Map<HttpConnection, Map<String, Runnable>> watches = new HashMap<>();

    Callers(Gate gate) {
        this.gate = gate;
    }

    void watch(HttpConnection connection, Principal caller) {
        if (!caller.isStored()) return;
        ChannelHandlerContext socket = ((ConnectionBase) connection).channelHandlerContext();
        if (!socket.channel().isOpen()) return;
        if (watches.putIfAbsent(connection, new HashMap<>()) == null) {
            // The connection has room for only one close handler, and that is not ours to take.
            var unused = socket.channel().closeFuture().addListener(closed -> forget(connection));
        }
        watches.getOrDefault(connection, new HashMap<>())
                .computeIfAbsent(
                        caller.uid(),
                        uid -> gate.watch(caller, lapse -> {
                            LOG.info(
                                    "Closed the gRPC connection of {}: {}", connection.remoteAddress(), lapse.detail());
                            forget(connection);
                            var unused = socket.close();
                        }));
    }

    private void forget(HttpConnection connection) {
        Map<String, Runnable> ended = watches.remove(connection);
        if (ended != null) ended.values().forEach(Runnable::run);
    }
}
