package dev.muster.provider.proxy;

import static dev.muster.testing.Eventually.await;

import dev.muster.bus.CredentialsBus;
import dev.muster.bus.Envelope;
import dev.muster.format.SettingsReader;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.HostPort;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.testing.Profiles;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.function.Function;

/** The server's end of a link to a site: the provider, and a controller that knows one ProviderConfig. */
public final class Dialling implements AutoCloseable {
    public final Vertx vertx = Envelope.install(Vertx.vertx());

    private final Context loop = vertx.getOrCreateContext();
    private final Provider provider = new ProxyProvider();
    private final Settings settings;
    private volatile Future<Outcome<Credentials>> credentials;

    /** A link whose calls are made on one event loop, and waited for. */
    public final class Link {
        private final ClusterLink link;

        private Link(ClusterLink link) {
            this.link = link;
        }

        public <T> T call(Function<ClusterLink, Future<T>> call) {
            Promise<T> result = Promise.promise();
            loop.runOnContext(now -> call.apply(link).onComplete(result));
            return await(result.future());
        }

        public Probe poll() {
            return call(ClusterLink::poll);
        }

        public void forget() {
            link.forget();
        }
    }

    public Dialling(String token) {
        this(token, Duration.ofSeconds(30), Duration.ofMinutes(2));
    }

    Dialling(String token, Duration timeout, Duration idle) {
        settings = SettingsReader.with("collector.timeout=" + Spelling.of(timeout), "dial.loopbackOnly=true");
        useToken(token);
        await(CredentialsBus.OF.serve(vertx.eventBus(), key -> credentials));
        await(vertx.deployVerticle(new DialVerticle(settings.dial(), timeout, idle)));
    }

    static Profile profile(Object address, String certificate, String providerConfig) {
        var spec = new JsonObject().put("provider", "proxy");
        if (address != null) spec.put("address", address.toString());
        if (certificate != null) spec.put("proxy", new JsonObject().put("certificate", certificate));
        if (providerConfig != null) spec.put("providerConfig", providerConfig);
        return new Profile(Profiles.ref("edge"), 1, "proxy", Profiles.spec(spec.encode()), false);
    }

    static Future<Outcome<Credentials>> holding(String token) {
        var proxy = new Credentials.Proxy(token == null ? null : new Confidential(token));
        return Future.succeededFuture(new Outcome.Ok<>(new Credentials(null, null, proxy, null)));
    }

    public void useToken(String token) {
        credentials = holding(token);
    }

    void answerLookUpsWith(Future<Outcome<Credentials>> answer) {
        credentials = answer;
    }

    public Link link(HostPort address, String certificate) {
        return link(profile(address, certificate, "edge-token"));
    }

    Link link(Profile profile) {
        return new Link(provider.link(vertx, settings, profile));
    }

    @Override
    public void close() {
        await(vertx.close());
    }
}
