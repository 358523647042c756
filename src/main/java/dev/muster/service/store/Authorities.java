package dev.muster.service.store;

import dev.muster.model.Confidential;
import dev.muster.rpc.pki.Issuer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the installation's certificate authority. One that the key does not open is left as it is, and a new one is made
 * beside it: when the right key comes back, so does the authority that the agents know.
 */
final class Authorities {
    /** What it is sealed for. */
    static final String OWNER = "authority";

    private static final Logger LOG = LoggerFactory.getLogger(Authorities.class);

    private final Vertx vertx;
    private final Pool pool;
    private final Vault vault;

    Authorities(Vertx vertx, Pool pool, Vault vault) {
        this.vertx = vertx;
        this.pool = pool;
        this.vault = vault;
    }

    Future<Confidential> current() {
        return pool.query("select number, sealed from authorities order by number")
                .execute()
                .compose(rows -> {
                    int last = 0;
                    for (Row row : rows) {
                        Optional<String> opened = vault.open(OWNER, row.getString(1));
                        if (opened.isPresent()) return Future.succeededFuture(new Confidential(opened.get()));
                        last = row.getInteger(0);
                    }
                    if (last > 0)
                        LOG.warn(
                                "encryption.key does not open the stored certificate authority, so a new one is made. Put the right key back, or join the agents again.");
                    return add(last + 1).compose(added -> current());
                });
    }

    /** Of members that start together, the first wins. */
    private Future<?> add(int number) {
        return vertx.executeBlocking(
                        () -> vault.seal(OWNER, Issuer.create().whole().text().getBytes(StandardCharsets.UTF_8)), false)
                .compose(text -> pool.preparedQuery("insert into authorities values ($1, $2) on conflict do nothing")
                        .execute(Tuple.of(number, text)));
    }
}
