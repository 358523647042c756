package dev.muster.service.bridge;

import dev.muster.bus.AuditBus;
import dev.muster.format.Verbs;
import dev.muster.model.AuditRecord.Target;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Origin;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import io.vertx.core.eventbus.EventBus;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the audit trail can say of a frame from its address and headers alone.
 *
 * @param addresses those that are served; any other is the client's own text
 */
record Auditing(EventBus bus, Set<String> addresses) {
    private static final Set<String> SUBSCRIBING = Set.of("register", "unregister");

    Origin originOf(Connection connection, Frame frame) {
        return new Origin(Origin.Way.BRIDGE, connection.address(), operationOf(frame));
    }

    void refused(Connection connection, Frame frame, Principal principal, Problem problem) {
        Origin origin = originOf(connection, frame);
        String operation = origin.operation();
        boolean writes = operation != null
                && !operation.matches("(list|get|explain).*|plan")
                && !SUBSCRIBING.contains(operation);
        AuditBus.refused(
                bus,
                principal,
                origin,
                operation == null ? Target.NONE : targetOf(operation, frame, writes),
                writes,
                problem.code());
    }

    private @Nullable String operationOf(Frame frame) {
        if (SUBSCRIBING.contains(frame.type())) return frame.type();
        return frame.type().equals("send") && addresses.contains(frame.address())
                ? frame.address().substring(Operations.PREFIX.length())
                : null;
    }

    private static Target targetOf(String operation, Frame frame, boolean writes) {
        Kind kind = Verbs.ALL.stream()
                .filter(verb -> verb.id().equals(operation))
                .map(Verbs.Verb::kind)
                .findFirst()
                .or(() -> Stream.of(Kind.values())
                        .filter(each -> operation.contains(Spelling.of(each)))
                        .findFirst())
                .orElse(null);
        String name = frame.headers().get("name");
        boolean aboutOne = kind != null && (writes || name != null);
        return new Target(
                kind,
                frame.headers().getOrDefault("namespace", aboutOne ? Key.DEFAULT_NAMESPACE : Key.NO_NAMESPACE),
                name);
    }
}
