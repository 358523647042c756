package dev.muster.service.rest;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.StoreBus;
import dev.muster.bus.TokenSecrets;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.format.Documents;
import dev.muster.model.Bearer;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Principal;
import dev.muster.model.Token;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes tokens, and tells callers of their own. A secret goes from here to the client, and nowhere else. */
record TokenRoutes(Backend backend, Bodies bodies) {
    Map<String, Call.Handler> byId() {
        return Map.of("createToken", this::create, "whoami", this::whoami);
    }

    private Future<?> create(Call call) {
        Conditions conditions = Conditions.of(call);
        String secret = TokenSecrets.fresh();
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> {
                    Manifest wanted =
                            Refusal.unless(Documents.readOne(files.get(0), Kind.TOKEN, Key.NO_NAMESPACE, null));
                    var issue = new Command.IssueToken((Token) wanted.resource(), TokenSecrets.digest(secret));
                    return new ControllerBus.Write(issue, conditions.terms(), conditions.idempotency(files));
                },
                write -> backend.write(ControllerBus.WRITE, write)
                        .compose(
                                reply -> show(call, reply, secret, write.terms().dryRun())));
    }

    private static Future<Void> show(Call call, Reply reply, String secret, boolean dryRun) {
        var token = (Token) Objects.requireNonNull(reply.resource());
        String name = token.metadata().name();
        if (!token.status().digest().equals(TokenSecrets.digest(secret)))
            throw new Refusal(
                    ErrorCode.ALREADY_EXISTS,
                    "An earlier attempt of this request made token %s, and its secret cannot be shown again."
                            .formatted(name),
                    "If you did not get it, run `muster delete token %s` and create it anew.".formatted(name));
        call.answer().warn(reply, List.of());
        return call.answer().json(201, new Token.Issued(token, dryRun ? null : secret));
    }

    private Future<?> whoami(Call call) {
        Principal caller = call.principal();
        if (!caller.isStored()) return call.answer().json(200, Bearer.of(caller, null));
        return backend.read(StoreBus.GET, new StoreBus.Lookup(Kind.TOKEN, Key.global(caller.name())))
                .compose(token -> call.answer()
                        .json(200, Bearer.of(caller, ((Token) token).status().expiresAt())));
    }
}
