package dev.muster.testing;

import static dev.muster.testing.Eventually.await;

import dev.muster.model.HostPort;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A way to a loopback port that can be cut and mended. */
public final class Tunnel implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx();
    private final NetClient client = vertx.createNetClient();
    private final Set<NetSocket> open = ConcurrentHashMap.newKeySet();
    private final String host;
    private final NetServer server;
    private volatile HostPort target;

    /** It starts cut. */
    public Tunnel() {
        this("127.0.0.1");
    }

    /** Another host must be in a network namespace of the test's own. */
    public Tunnel(String host) {
        this.host = host;
        server = await(vertx.createNetServer().connectHandler(this::forward).listen(0, host));
    }

    public HostPort address() {
        return new HostPort(host, server.actualPort());
    }

    public void leadTo(HostPort newTarget) {
        target = newTarget;
    }

    public int connections() {
        return open.size();
    }

    public void cut() {
        target = null;
        open.forEach(socket -> await(socket.close()));
    }

    private void forward(NetSocket near) {
        open.add(near.pause().closeHandler(closed -> open.remove(near)));
        HostPort to = target;
        if (to == null) {
            near.close();
            return;
        }
        client.connect(to.port(), to.host()).onFailure(cause -> near.close()).onSuccess(far -> {
            near.pipeTo(far);
            far.pipeTo(near);
        });
    }

    @Override
    public void close() {
        await(vertx.close());
    }
}
