package dev.muster.agent;

import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the agent connected to Muster, and tells the operator each change in how that stands. */
final class Uplink implements Connection.Listener {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    private final Vertx vertx;
    private final AgentOptions options;
    private final LocalHost host;
    private final Answers answers;
    private final Consumer<LinkState> states;
    private final FromAgent.Hello hello;
    private final Random random = new Random();
    private @Nullable Connection connection;
    private @Nullable LinkState state;
    private boolean everAdmitted;
    private int failures;
    private boolean closed;

    Uplink(Vertx vertx, AgentOptions options, LocalHost host, Consumer<LinkState> states) {
        this.vertx = vertx;
        this.options = options;
        this.host = host;
        this.answers = new Answers(host);
        this.states = states;
        this.hello = FromAgent.Hello.newBuilder()
                .setNamespace(options.cluster().namespace())
                .setCluster(options.cluster().name())
                .setNode(options.node())
                .setIncarnation(UUID.randomUUID().toString())
                .build();
    }

    void connect() {
        if (closed) return;
        var attempt = new Connection(vertx, options.server(), this);
        connection = attempt;
        attempt.run(hello).onSuccess(end -> {
            if (closed) return;
            attempt.close();
            explain(end);
            vertx.setTimer(pause(failures++, random.nextDouble()).toMillis(), timer -> connect());
        });
    }

    Future<?> close() {
        closed = true;
        return connection == null ? Future.succeededFuture() : connection.close();
    }

    /** Between half and all of a ceiling that doubles, so that agents which lost Muster together do not return together. */
    static Duration pause(int failures, double chance) {
        long ceiling = Math.min(FIRST_PAUSE.toMillis() << Math.min(failures, 20), LONGEST_PAUSE.toMillis());
        return Duration.ofMillis(Math.round(ceiling * (1 + chance) / 2));
    }

    @Override
    public void connectedFrom(String localAddress) {
        host.reachesMusterFrom(localAddress);
    }

    @Override
    public void standing(String refusal) {
        failures = 0;
        everAdmitted = true;
        if (refusal.isEmpty()) {
            become(
                    LinkState.Kind.JOINED,
                    "Joined cluster %s at %s as node %s."
                            .formatted(options.cluster(), options.server(), options.node()));
        } else {
            become(LinkState.Kind.REFUSED, refusal + " The agent will join when it can.");
        }
    }

    @Override
    public Future<FromAgent.Answer> answer(ToAgent.Call call) {
        return answers.answer(call);
    }

    private void explain(Connection.End end) {
        if (end.status() == GrpcStatus.UNAUTHENTICATED) {
            String refused =
                    "Muster at %s refused the token. Give the one in admin.token, in the server's data directory."
                            .formatted(options.server());
            host.isIdle().onSuccess(idle -> {
                if (idle && !everAdmitted) become(LinkState.Kind.HOPELESS, refused);
                else become(LinkState.Kind.REFUSED, refused + " Instances keep running, and the agent keeps trying.");
            });
        } else if (end.status() == GrpcStatus.UNAVAILABLE) {
            become(
                    LinkState.Kind.UNREACHABLE,
                    "No link to Muster at %s: %s. Instances keep running, and the agent keeps trying.%s"
                            .formatted(
                                    options.server(),
                                    end.reason(),
                                    everAdmitted ? "" : " Is that the server's gRPC address?"));
        } else {
            become(
                    LinkState.Kind.REFUSED,
                    "Muster at %s refused this agent: %s The agent keeps trying."
                            .formatted(options.server(), end.reason()));
        }
    }

    private void become(LinkState.Kind kind, String message) {
        var next = new LinkState(kind, message.replaceAll("\\p{Cc}", " "));
        if (!next.equals(state)) states.accept(next);
        state = next;
    }
}
