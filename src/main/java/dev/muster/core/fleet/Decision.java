package dev.muster.core.fleet;

import dev.muster.core.Reply;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a command changes, and what its client is told once that is stored. */
public record Decision(List<Change> changes, Outcome<Reply> reply) {
    public static Decision of(
            Changes changes, Reply.Effect effect, @Nullable Resource resource, List<String> warnings) {
        return new Decision(changes.list(), new Outcome.Ok<>(new Reply(effect, resource, warnings)));
    }

    public static Decision of(Changes changes, Reply.Effect effect, @Nullable Resource resource) {
        return of(changes, effect, resource, List.of());
    }

    public static Decision created(Resource resource, EventType type, String message) {
        return of(new Changes().save(resource, type, message), Reply.Effect.CREATED, resource);
    }

    public static Decision changed(Resource resource, EventType type, String message) {
        return of(new Changes().save(resource, type, message), Reply.Effect.CHANGED, resource);
    }

    public static Decision deleted(Resource resource, EventType type, String message) {
        return of(new Changes().remove(resource, type, message), Reply.Effect.DELETED, null);
    }

    public static Decision unchanged(Resource resource) {
        return of(new Changes(), Reply.Effect.UNCHANGED, resource);
    }

    public static Decision refuse(Problem problem) {
        return new Decision(List.of(), new Outcome.Refused<>(problem));
    }

    public static Decision conflict(String detail, String remedy) {
        return refuse(new Problem(ErrorCode.CONFLICT, detail, remedy));
    }

    /** A refusal stays as it is, since it must change nothing. */
    public Decision plus(List<Change> more) {
        if (reply instanceof Outcome.Refused<Reply>) return this;
        return new Decision(new Changes().addAll(changes).addAll(more).list(), reply);
    }
}
