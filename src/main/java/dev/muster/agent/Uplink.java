package dev.muster.agent;

import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.rpc.AgentPace;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.Peer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the agent connected to Muster, and tells the operator each change in how that stands. */
final class Uplink implements Connection.Listener {

    private final Vertx vertx;
    private final AgentOptions options;
    private final LocalHost host;
    private final Answers answers;
    private final Passport passport;
    private final Consumer<LinkState> states;
    private final FromAgent.Hello hello;
    private final Random random = new Random();
    private @Nullable Connection connection;
    private @Nullable LinkState state;
    private boolean everAdmitted;
    private boolean heard;
    private final Set<LinkState> told = new LinkedHashSet<>();
    private int failures;
    private int turn;
    private Duration spread = Duration.ZERO;
    private @Nullable Duration appointed;
    private boolean closed;

    Uplink(Vertx vertx, AgentOptions options, LocalHost host, Passport passport, Consumer<LinkState> states) {
        this.passport = passport;
        this.vertx = vertx;
        this.options = options;
        this.host = host;
        this.answers = new Answers(host);
        this.states = states;
        this.turn = random.nextInt(options.servers().size());
        this.hello = FromAgent.Hello.newBuilder()
                .setNamespace(options.cluster().namespace())
                .setCluster(options.cluster().name())
                .setNode(options.node())
                .setIncarnation(UUID.randomUUID().toString())
                .build();
    }

    void connect() {
        if (closed) return;
        attempt(passport.ways(server())).onSuccess(end -> {
            if (closed) return;
            if (end.status() == GrpcStatus.UNAVAILABLE && !heard)
                passport.trust().doubt();
            heard = false;
            explain(end);
            // The pause grows with each round of all members.
            Duration pause = appointed != null
                    ? appointed
                    : AgentPace.pause(failures++ / options.servers().size(), spread, random.nextDouble());
            if (appointed == null) turn = (turn + 1) % options.servers().size();
            appointed = null;
            vertx.setTimer(Math.max(1, pause.toMillis()), timer -> connect());
        });
    }

    /** Tries one way after the other, and never fails. */
    private Future<Connection.End> attempt(List<Passport.Way> ways) {
        Passport.Way way = ways.get(0);
        return passport.prepare(server(), way)
                .compose(this::stream)
                .otherwise(Uplink::endOf)
                .compose(end -> closed || ways.size() == 1 || !way.yieldsAfter(end.status())
                        ? Future.succeededFuture(end)
                        : attempt(ways.subList(1, ways.size())).map(later -> telling(end, later)));
    }

    private Future<Connection.End> stream(Peer server) {
        if (closed) return Future.failedFuture("the agent is stopping");
        var attempt = new Connection(vertx, server, this);
        connection = attempt;
        return attempt.run(hello).andThen(ended -> {
            if (!closed) attempt.close();
        });
    }

    private static Connection.End endOf(Throwable cause) {
        return new Connection.End(
                cause instanceof CallFailed failed && failed.answered() ? failed.status() : GrpcStatus.UNAVAILABLE,
                String.valueOf(cause.getMessage()).replaceFirst("^\\S+ answered [A-Z_]+: ", ""));
    }

    /** Of two refusals, the one that says more. */
    private static Connection.End telling(Connection.End first, Connection.End later) {
        return later.status() == first.status() || Passport.Way.BEARER.yieldsAfter(later.status()) ? first : later;
    }

    Future<?> close() {
        closed = true;
        return connection == null ? Future.succeededFuture() : connection.close();
    }

    @Override
    public void busy(Duration wait) {
        appointed = wait;
    }

    @Override
    public void spread(Duration told) {
        spread = told;
        // It comes with each heartbeat.
        passport.renewIfDue(server());
    }

    @Override
    public void connectedFrom(String localAddress) {
        host.reachesMusterFrom(localAddress);
    }

    @Override
    public void standing(String refusal) {
        failures = 0;
        everAdmitted = true;
        heard = true;
        passport.trust().confirm();
        passport.renewIfDue(server());
        if (refusal.isEmpty()) {
            become(
                    LinkState.Kind.JOINED,
                    "Joined cluster %s at %s as node %s.".formatted(options.cluster(), server(), options.node()));
        } else {
            become(LinkState.Kind.REFUSED, refusal + " The agent will join when it can.");
        }
    }

    @Override
    public Future<FromAgent.Answer> answer(ToAgent.Call call) {
        return answers.answer(call);
    }

    private Peer server() {
        return options.servers().get(turn);
    }

    private void explain(Connection.End end) {
        if (end.status() == GrpcStatus.UNAUTHENTICATED) {
            String refused =
                    "Muster at %s refused %s. %s Get a new token with `muster token create --role join`, or give the one in admin.token, in the server's data directory."
                            .formatted(
                                    server(),
                                    passport.hasCertificate()
                                            ? "this agent's certificate"
                                                    + (server().token() == null ? "" : ", and the token")
                                            : "the token",
                                    end.reason().replaceFirst("(?s)(?<=\\.) .*", ""));
            host.isIdle().onSuccess(idle -> {
                if (idle && !everAdmitted) become(LinkState.Kind.HOPELESS, refused);
                else become(LinkState.Kind.REFUSED, refused + " Instances keep running, and the agent keeps trying.");
            });
        } else if (end.status() == GrpcStatus.UNAVAILABLE) {
            become(
                    LinkState.Kind.UNREACHABLE,
                    "No link to Muster at %s: %s. Instances keep running, and the agent keeps trying.%s"
                            .formatted(
                                    server(),
                                    end.reason(),
                                    end.reason().contains("TLS handshake")
                                            ? passport.trust().remedy()
                                            : everAdmitted ? "" : " Is that the server's gRPC address?"));
        } else {
            become(
                    LinkState.Kind.REFUSED,
                    "Muster at %s refused this agent: %s The agent keeps trying.".formatted(server(), end.reason()));
        }
    }

    private void become(LinkState.Kind kind, String message) {
        var next = new LinkState(kind, message.replaceAll("\\p{Cc}", " "));
        // With several members, the failures of one round are not told again in the next.
        if (state == null || state.kind() != kind || kind == LinkState.Kind.JOINED) told.clear();
        if (!next.equals(state) && told.add(next)) states.accept(next);
        if (told.size() > options.servers().size()) told.remove(told.iterator().next());
        state = next;
    }
}
