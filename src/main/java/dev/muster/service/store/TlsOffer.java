package dev.muster.service.store;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;

/**
 * Asks whether PostgreSQL has TLS, where the mode leaves that open. The driver would ask too, but after a "no" it leaves that
 * socket open. Each such socket holds one of the database's processes for a minute, and holds up its shutdown for as long.
 */
final class TlsOffer {
    private static final int SSL_REQUEST = 80_877_103;
    private static final int PATIENCE_SECONDS = 5;

    private final NetClient client;

    /** Then it is not asked again, since PostgreSQL logs each handshake that does not follow. */
    private boolean made;

    TlsOffer(Vertx vertx) {
        client = vertx.createNetClient(new NetClientOptions()
                .setConnectTimeout(PATIENCE_SECONDS * 1000)
                .setReadIdleTimeout(PATIENCE_SECONDS));
    }

    /** The options, with TLS off if the database has none and the mode allows that. */
    Future<PgConnectOptions> settle(PgConnectOptions options) {
        if (made || (options.getSslMode() != SslMode.PREFER && options.getSslMode() != SslMode.ALLOW))
            return Future.succeededFuture(options);
        return client.connect(options.getPort(), options.getHost())
                .compose(TlsOffer::ask)
                .map(offered -> {
                    made = offered;
                    return offered ? options : options.setSslMode(SslMode.DISABLE);
                });
    }

    private static Future<Boolean> ask(NetSocket socket) {
        Promise<Boolean> offered = Promise.promise();
        socket.handler(reply -> offered.tryComplete(reply.getByte(0) == 'S'))
                .exceptionHandler(offered::tryFail)
                .closeHandler(closed -> offered.tryFail("the connection ended without an answer"))
                .write(Buffer.buffer().appendInt(8).appendInt(SSL_REQUEST));
        return offered.future().eventually(socket::close);
    }
}
