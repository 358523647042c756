package dev.muster.service.bridge;

import dev.muster.bus.BodyReading;
import dev.muster.bus.Bugs;
import dev.muster.bus.Gate;
import dev.muster.bus.RequestLog;
import dev.muster.core.limits.Burdens;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.core.limits.Traffic;
import dev.muster.model.ErrorCode;
import dev.muster.model.Origin;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetSocket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every connection and every frame goes through: the token, the bounds, and a problem document if it fails. */
final class Reception implements Connection.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Reception.class);

    private final Vertx vertx;
    private final Gate gate;
    private final Limits limits;
    private final Map<String, Call.Handler> operations;
    private final Subscriptions subscriptions;
    private final Auditing auditing;
    private final RequestLog log = new RequestLog(Origin.Way.BRIDGE);

    /** Oldest first, each with the number of its requests that are being answered. */
    private final Map<Connection, Integer> connections = new LinkedHashMap<>();

    private final Burdens<Connection> burdens = new Burdens<>(Connection::hasCaughtUp, Connection::evict);
    private final Shares<Holder> signedIn;
    private final Shares<Holder> heldBytes;
    private final Traffic traffic;

    Reception(
            Vertx vertx,
            Gate gate,
            Limits limits,
            int requestsPerSecond,
            Map<String, Call.Handler> operations,
            Subscriptions subscriptions) {
        this.vertx = vertx;
        this.gate = gate;
        this.limits = limits;
        this.signedIn = new Shares<>(limits.connections());
        this.heldBytes = new Shares<>(limits.heldBytes());
        this.traffic = new Traffic(requestsPerSecond, limits.requests(), 0);
        this.operations = operations;
        this.subscriptions = subscriptions;
        auditing = new Auditing(vertx.eventBus(), operations.keySet());
    }

    /** When all places are taken, the oldest connection that has shown no token gives up its own. */
    void accept(NetSocket socket) {
        if (isFull()) {
            connections.keySet().stream()
                    .filter(each -> !each.holder().hasToken())
                    .findFirst()
                    .ifPresent(stranger -> stranger.dismiss(crowded()));
        }
        var connection = new Connection(vertx, socket, limits, burdens, this);
        connection.begin();
        if (isFull()) connection.dismiss(crowded());
        else connections.put(connection, 0);
    }

    void sweep() {
        List.copyOf(connections.keySet()).forEach(Connection::sweep);
    }

    @Override
    public void received(Connection connection, Frame frame) {
        if (frame.defect() != null) {
            connection.write(Frames.refusal(frame, frame.defect()));
            log(frame, Principal.ANONYMOUS, frame.defect());
        } else if (frame.type().equals("ping") && frame.authorization() == null) {
            // Stock clients put no headers on their pings. Such a ping does not sign a connection in.
            connection.write(Frames.pong());
        } else {
            Future<Outcome<Principal>> identified = gate.admit(frame.authorization());
            identified.onSuccess(caller -> admit(connection, frame, caller));
            if (!identified.isComplete()) connection.holdUntil(identified);
        }
    }

    @Override
    public void hasRoom(Connection connection) {
        subscriptions.readOn(connection);
    }

    @Override
    public void ended(Connection connection) {
        connections.remove(connection);
        if (connection.holder().hasToken()) signedIn.release(connection.holder(), 1);
        subscriptions.forget(connection);
    }

    /** The one place where a frame gets its rights. None are kept from one frame to the next. */
    private void admit(Connection connection, Frame frame, Outcome<Principal> caller) {
        if (caller instanceof Outcome.Ok<Principal> known)
            serve(connection, new Call(frame, known.value(), auditing.originOf(connection, frame)));
        else if (caller instanceof Outcome.Refused<Principal> unknown)
            refuse(connection, frame, Principal.ANONYMOUS, unknown.problem());
    }

    /** The one place where the refusal of a well-formed frame passes, whichever step it came from. */
    private void refuse(Connection connection, Frame frame, Principal principal, Problem problem) {
        if (LOG.isDebugEnabled())
            frame.id().log(() -> LOG.debug("Refused a request of {}: {}", principal.name(), problem.code()));
        auditing.refused(connection, frame, principal, problem);
        connection.write(Frames.refusal(frame, problem));
        log(frame, principal, problem);
    }

    private void log(Frame frame, Principal caller, @Nullable Problem problem) {
        String operation = operations.containsKey(frame.address())
                ? frame.address().substring(Operations.PREFIX.length())
                : frame.type().equals("register") ? "streamEvents" : "none";
        int status = problem == null ? 200 : problem.status();
        log.answered(
                new RequestLog.Entry(frame.id(), operation, caller, status, status >= 500, problem, frame.received()));
    }

    private void serve(Connection connection, Call call) {
        if (!connection.isOpen() || !signIn(connection, call.holder())) return;
        Frame frame = call.frame();
        if (frame.type().equals("ping")) {
            connection.write(Frames.pong());
            return;
        }
        int size = frame.body().content().length;
        int held = size > BodyReading.SMALL_BYTES ? size : 0;
        Problem overload = enter(connection, call.holder(), held);
        if (overload != null) {
            refuse(connection, frame, call.principal(), overload);
            return;
        }

        Future.succeededFuture(call)
                .compose(admitted -> route(connection, admitted))
                .otherwise(cause ->
                        new Outcome.Refused<>(frame.id().during(() -> Bugs.report("A frame of the bridge", cause))))
                .onSuccess(outcome -> {
                    leave(connection, call.holder(), held);
                    reply(connection, call, outcome);
                });
    }

    private Future<Outcome<Answer>> route(Connection connection, Call call) {
        return switch (call.frame().type()) {
            case "send" ->
                addressed(
                        call,
                        () -> operations
                                .getOrDefault(call.frame().address(), Reception::noOperation)
                                .answer(call));
            case "register" -> addressed(call, () -> subscriptions.register(connection, call));
            case "unregister" -> addressed(call, () -> subscriptions.unregister(connection, call));
            case "publish" ->
                Call.refuse(new Problem(
                        ErrorCode.METHOD_NOT_ALLOWED,
                        "Only Muster publishes here.",
                        "Use the type send. Without a replyAddress, only a refusal is answered."));
            default ->
                Call.refuse(Problem.invalid(
                        "type", "must be one of send, register, unregister, ping", "Correct it and try again."));
        };
    }

    private static Future<Outcome<Answer>> addressed(Call call, Supplier<Future<Outcome<Answer>>> next) {
        return call.frame().address().isEmpty()
                ? Call.refuse(Problem.invalid("address", "is required", "Correct it and try again."))
                : next.get();
    }

    private static Future<Outcome<Answer>> noOperation(Call call) {
        return Call.refuse(new Problem(
                ErrorCode.NOT_FOUND,
                "There is no operation at \"" + call.frame().address() + "\".",
                "Send to an address such as " + Operations.PREFIX + "getWorkload. docs/bridge.md lists them all."));
    }

    private void reply(Connection connection, Call call, Outcome<Answer> outcome) {
        Frame frame = call.frame();
        if (outcome instanceof Outcome.Refused<Answer> refused)
            refuse(connection, frame, call.principal(), refused.problem());
        else if (outcome instanceof Outcome.Ok<Answer> ok) {
            if (!frame.replyAddress().isEmpty()) connection.write(Frames.reply(frame, ok.value()));
            log(frame, call.principal(), null);
        }
    }

    private boolean signIn(Connection connection, Holder holder) {
        if (connection.holder().hasToken()) return true;
        if (signedIn.take(holder, 1)) connection.signIn(holder);
        else connection.dismiss(busy(signedIn.heldBy(holder) + " connections of this token"));
        return connection.isOpen();
    }

    /** Unless it is refused, the request counts until {@link #leave}. */
    private @Nullable Problem enter(Connection connection, Holder holder, int bytes) {
        if (connections.getOrDefault(connection, 0) >= Limits.REQUESTS_OF_ONE)
            return busy(Limits.REQUESTS_OF_ONE + " requests of this connection");
        if (!heldBytes.hasRoom(holder, bytes)) return busy("other large requests");
        Problem overload = traffic.enter(holder, System.nanoTime());
        if (overload != null) return overload;
        heldBytes.add(holder, bytes);
        connections.computeIfPresent(connection, (same, before) -> before + 1);
        return null;
    }

    private void leave(Connection connection, Holder holder, int bytes) {
        traffic.leave(holder);
        heldBytes.release(holder, bytes);
        connections.computeIfPresent(connection, (same, before) -> before - 1);
    }

    private static Problem busy(String with) {
        return new Problem(
                ErrorCode.OVERLOADED,
                "The bridge is busy with " + with + ". Nothing was done.",
                "Try again shortly, with fewer requests at once.");
    }

    private boolean isFull() {
        return connections.size() >= 2 * limits.connections();
    }

    private Problem crowded() {
        return new Problem(
                ErrorCode.OVERLOADED,
                "All " + connections.size() + " connections of the bridge are in use.",
                "Try again shortly, or close another.");
    }
}
