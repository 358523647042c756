package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.await;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import java.net.URI;
import java.util.HashSet;
import java.util.Set;

/** The network between Muster and an API server. */
final class Wire {
    private final Set<NetSocket> open = new HashSet<>();
    private final Context loop;
    private final int port;
    private Promise<Void> passable = Promise.promise();

    Wire(Vertx vertx, String url) {
        loop = vertx.getOrCreateContext();
        passable.complete();
        NetClient client = vertx.createNetClient();
        port = await(vertx.createNetServer()
                        .connectHandler(near -> {
                            near.pause();
                            admit(near)
                                    .compose(passed ->
                                            client.connect(URI.create(url).getPort(), "127.0.0.1"))
                                    .onSuccess(far -> {
                                        far.pipeTo(near);
                                        near.pipeTo(far);
                                    })
                                    .onFailure(refused -> near.close());
                        })
                        .listen(0, "127.0.0.1"))
                .actualPort();
    }

    String url() {
        return "https://127.0.0.1:" + port;
    }

    /** Breaks the connections, and keeps new ones waiting. */
    synchronized void hold() {
        passable = Promise.promise();
        open.forEach(NetSocket::close);
        open.clear();
    }

    /** Breaks the connections, and refuses new ones. */
    synchronized void cut() {
        hold();
        passable.fail("cut");
    }

    synchronized void mend() {
        Promise<Void> waiting = passable;
        passable = Promise.promise();
        passable.complete();
        loop.runOnContext(now -> waiting.tryComplete());
    }

    private synchronized Future<Void> admit(NetSocket near) {
        open.add(near);
        return passable.future();
    }
}
