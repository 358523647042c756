package dev.muster.agent;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one host's instances for Muster. It is started once its stored instances are resumed, with or without a link. */
public final class AgentVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(AgentVerticle.class);

    private final AgentOptions options;
    private final Map<String, String> environment;
    private final Consumer<LinkState> states;
    private Supplier<Future<?>> shutdown = Future::succeededFuture;

    public AgentVerticle(AgentOptions options) {
        this(options, System.getenv(), AgentVerticle::log);
    }

    /** Instances inherit a few variables of the environment. The listener is called on the event loop. */
    public AgentVerticle(AgentOptions options, Map<String, String> environment, Consumer<LinkState> states) {
        this.options = options;
        this.environment = Map.copyOf(environment);
        this.states = states;
    }

    @Override
    public Future<?> start() {
        return Passport.open(vertx, options)
                .compose(passport -> LocalHost.open(context, options, environment)
                        .andThen(opened -> {
                            if (opened.succeeded()) connect(opened.result(), passport);
                        }));
    }

    @Override
    public Future<?> stop() {
        return shutdown.get();
    }

    private void connect(LocalHost host, Passport passport) {
        var uplink = new Uplink(vertx, options, host, passport, states);
        shutdown = () -> uplink.close().eventually(host::close);
        uplink.connect();
    }

    private static void log(LinkState state) {
        if (state.kind() == LinkState.Kind.JOINED) LOG.info("{}", state.message());
        else LOG.warn("{}", state.message());
    }
}
