package dev.muster.service.controller;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.model.AuditRecord;
import dev.muster.model.Resource;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What the audit trail says of a command that was taken. */
final class Trail {
    private Trail() {}

    /** Nothing for what changed nothing: a pipeline that applies the same files every minute would bury the rest. */
    static @Nullable AuditRecord of(Command command, Terms terms, Reply reply, Instant now) {
        AuditRecord.Result result = switch (reply.effect()) {
            case CREATED -> AuditRecord.Result.CREATED;
            case CHANGED -> AuditRecord.Result.CHANGED;
            case DELETING -> AuditRecord.Result.DELETING;
            case DELETED -> AuditRecord.Result.DELETED;
            case UNCHANGED -> null;
        };
        if (result == null || terms.dryRun()) return null;
        Resource made = reply.resource();
        AuditRecord.Target target = command instanceof Command.Targeted || made == null
                ? command.target()
                : AuditRecord.Target.of(made.kind(), made.key());
        return AuditRecord.accepted(now, terms.actor(), terms.origin(), target, result);
    }
}
