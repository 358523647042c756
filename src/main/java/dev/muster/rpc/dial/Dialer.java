package dev.muster.rpc.dial;

import dev.muster.model.DenyList;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.net.ConnectOptions;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.SocketAddress;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Looks a name up once, holds the address against the {@code dial} settings, and dials that very address. What they forbid
 * fails with {@link Barred}.
 */
public final class Dialer {
    private final Settings.Dial settings;
    private final DenyList denied;
    private final Function<String, Future<InetAddress>> names;

    public Dialer(Vertx vertx, Settings.Dial settings) {
        this(settings, name -> ((VertxInternal) vertx).nameResolver().resolve(name));
    }

    Dialer(Settings.Dial settings, Function<String, Future<InetAddress>> names) {
        this.settings = settings;
        this.denied = new DenyList(settings.deny());
        this.names = names;
    }

    /** The name stays in the {@code Host} header and in TLS. No redirect is followed, whatever a request asks for. */
    public HttpClient guard(HttpClient client) {
        return new Guarded(client);
    }

    public Future<NetSocket> connect(NetClient client, HostPort place, int timeoutMillis) {
        return approve(place.host(), timeoutMillis)
                .compose(address -> client.connect(new ConnectOptions()
                        .setHost(address)
                        .setPort(place.port())
                        .setTimeout(timeoutMillis)));
    }

    /** Gives an address in digits, which no client looks up again. */
    private Future<String> approve(String written, long timeoutMillis) {
        String host = written.startsWith("[") ? written.substring(1, written.length() - 1) : written;
        String obstacle = settings.obstacle(host).orElse(null);
        if (obstacle != null) return Future.failedFuture(new Barred(obstacle));
        return allowed(host, host)
                .compose(asWritten -> lookUp(host, timeoutMillis))
                .compose(address -> allowed(host, address.getHostAddress()));
    }

    private Future<InetAddress> lookUp(String host, long timeoutMillis) {
        InetAddress literal = host.contains("%") ? null : NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) return Future.succeededFuture(literal);
        Future<InetAddress> found = names.apply(host);
        return timeoutMillis > 0 ? found.timeout(timeoutMillis, TimeUnit.MILLISECONDS) : found;
    }

    /** The address behind a name is left out, so that nobody can use Muster to read its DNS. */
    private Future<String> allowed(String host, String address) {
        return denied.match(address)
                .map(range -> Future.<String>failedFuture(
                        new Barred("%s is not dialled, because it leads to %s, which the setting dial.deny holds."
                                .formatted(host, range))))
                .orElseGet(() -> Future.succeededFuture(address));
    }

    private final class Guarded implements HttpClient {
        private final HttpClient client;

        Guarded(HttpClient client) {
            this.client = client;
        }

        @Override
        public Future<HttpClientRequest> request(RequestOptions options) {
            SocketAddress server = options.getServer() instanceof SocketAddress given
                    ? given
                    : SocketAddress.inetSocketAddress(options.getPort(), options.getHost());
            return approve(server.host(), options.getConnectTimeout())
                    .compose(address -> client.request(new RequestOptions(options)
                            .setProtocolVersion(options.getProtocolVersion())
                            .setHost(Objects.requireNonNullElse(options.getHost(), server.host()))
                            .setPort(Objects.requireNonNullElse(options.getPort(), server.port()))
                            .setServer(SocketAddress.inetSocketAddress(
                                    server.port(), new HostPort(address, server.port()).bracketedHost()))
                            .setFollowRedirects(false)));
        }

        @Override
        public Future<Void> shutdown(Duration timeout) {
            return client.shutdown(timeout);
        }

        @Override
        public Future<Void> close() {
            return client.close();
        }
    }
}
