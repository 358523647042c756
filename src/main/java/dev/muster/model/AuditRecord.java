package dev.muster.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the audit trail. It has no room for a body, a header or a message, and so none for a secret.
 *
 * @param actor the token's name; absent when no valid token was shown
 * @param namespace of a Namespace, its own name
 * @param code why it was refused
 * @param count how many refusals it stands for; with more than one, the time is that of the first
 */
public record AuditRecord(
        Instant time,
        @Nullable String actor,
        Origin.Way way,
        @Nullable String address,
        @Nullable String operation,
        @Nullable Kind kind,
        @Nullable String namespace,
        @Nullable String name,
        Result outcome,
        @Nullable ErrorCode code,
        @AlwaysShown @Default("1") long count) {

    @Capitalized
    public enum Result {
        CREATED,
        CHANGED,
        DELETING,
        DELETED,
        /** Something that holds secrets was handed out. */
        READ,
        REFUSED
    }

    /** What a request is about, as far as that is known. What is no valid name could be anything, and is left out. */
    public record Target(
            @Nullable Kind kind,
            @Nullable String namespace,
            @Nullable String name) {
        public static final Target NONE = new Target(null, null, null);

        public Target {
            if (name != null && !Require.isName(name)) name = null;
            if (kind == Kind.NAMESPACE) namespace = name;
            if (namespace != null && !Require.isName(namespace)) namespace = null;
        }

        public static Target of(Kind kind, Key key) {
            return new Target(kind, key.namespace(), key.name());
        }
    }

    public static AuditRecord accepted(Instant time, String actor, Origin origin, Target target, Result outcome) {
        return of(time, actor, origin, target, outcome, null);
    }

    public static AuditRecord refused(
            Instant time, @Nullable String actor, Origin origin, Target target, ErrorCode code) {
        return of(time, actor, origin, target, Result.REFUSED, code);
    }

    private static AuditRecord of(
            Instant time,
            @Nullable String actor,
            Origin origin,
            Target target,
            Result outcome,
            @Nullable ErrorCode code) {
        return new AuditRecord(
                time,
                actor,
                origin.way(),
                origin.address(),
                origin.operation(),
                target.kind(),
                target.namespace(),
                target.name(),
                outcome,
                code,
                1);
    }

    public AuditRecord named(String newName) {
        return new AuditRecord(time, actor, way, address, operation, kind, namespace, newName, outcome, code, count);
    }

    public AuditRecord times(long newCount) {
        return new AuditRecord(time, actor, way, address, operation, kind, namespace, name, outcome, code, newCount);
    }
}
