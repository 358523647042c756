package dev.muster.core.control;

import dev.muster.core.Command;
import dev.muster.model.ErrorCode;
import dev.muster.model.Ownership;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import java.util.HashMap;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an apply may do to a resource that has an owner. It is decided in the command's own turn, so no other write gets between. */
final class Owners {
    private Owners() {}

    static Optional<Problem> obstacle(Ownership ownership, Command.Targeted command, @Nullable Resource current) {
        String asker = ownership.owner();
        String owner = Ownership.ownerOf(current);
        if (asker == null || asker.equals(owner)) return Optional.empty();
        if (command instanceof Command.Put && (owner == null || ownership.force())) return Optional.empty();
        return Optional.of(new Problem(
                ErrorCode.CONFLICT,
                "%s %s belongs to %s, and not to %s."
                        .formatted(
                                Spelling.of(command.kind()),
                                command.key(),
                                owner == null ? "no owner" : "owner " + owner,
                                asker),
                "Give yours another name, or take it over with --force."));
    }

    /** With the apply's owner, else the one that it has. What the document says of that counts for nothing. */
    static Resource labelled(Ownership ownership, Resource wanted, @Nullable Resource current) {
        String owner = ownership.owner() != null ? ownership.owner() : Ownership.ownerOf(current);
        if (!Ownership.covers(wanted.kind()) || Objects.equals(owner, Ownership.ownerOf(wanted))) return wanted;
        var labels = new HashMap<>(wanted.metadata().labels());
        if (owner == null) labels.remove(Ownership.LABEL);
        else labels.put(Ownership.LABEL, owner);
        return wanted.withMetadata(wanted.metadata().withLabels(labels));
    }
}
