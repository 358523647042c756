package dev.muster.agent;

import static dev.muster.testing.Eventually.await;

import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** A network between an agent and a server on loopback, which can lose its connections without closing them. */
final class Relay {
    private final AtomicInteger era = new AtomicInteger();
    private final NetClient client;
    private final NetServer server;
    private volatile boolean broken;

    Relay(Vertx vertx, int serverPort) {
        client = vertx.createNetClient();
        server = await(vertx.createNetServer()
                .connectHandler(near -> {
                    if (broken) {
                        near.close();
                        return;
                    }
                    near.pause();
                    int born = era.get();
                    client.connect(serverPort, "127.0.0.1").onSuccess(far -> {
                        carry(far, near, born);
                        carry(near, far, born);
                    });
                })
                .listen(0, "127.0.0.1"));
    }

    int port() {
        return server.actualPort();
    }

    /** Connections that are open fall silent for ever. */
    void loseConnections() {
        era.incrementAndGet();
    }

    void refuseConnections(boolean refuse) {
        broken = refuse;
    }

    private void carry(NetSocket from, NetSocket to, int born) {
        from.exceptionHandler(reset -> {});
        from.handler(bytes -> {
            if (born == era.get()) to.write(bytes);
        });
        from.closeHandler(closed -> {
            if (born == era.get()) to.close();
        });
        from.resume();
    }
}
