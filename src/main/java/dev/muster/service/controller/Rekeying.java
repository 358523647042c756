package dev.muster.service.controller;

import dev.muster.bus.Empty;
import dev.muster.bus.KeyBus;
import dev.muster.bus.StoreBus;
import dev.muster.core.Terms;
import dev.muster.model.AuditRecord;
import dev.muster.model.ErrorCode;
import dev.muster.model.KeyRotation;
import dev.muster.model.Member;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rotates the encryption key. The new key reaches the disk of every running member before anything is encrypted with it, and
 * then one transaction switches to it. Until that commits, it is only a spare line in their files.
 */
final class Rekeying {
    private static final Logger LOG = LoggerFactory.getLogger(Rekeying.class);

    private final EventBus bus;
    private final List<String> everyone;
    private boolean underWay;

    /** With the names of all members, running or not; none where a server runs alone. */
    Rekeying(EventBus bus, List<String> everyone) {
        this.bus = bus;
        this.everyone = everyone;
    }

    Future<Outcome<KeyRotation>> run(Term term, Terms terms) {
        if (underWay) return refuse("Another rotation is under way.", "Wait for it.");
        underWay = true;
        return running()
                .compose(members -> KeyBus.DRAFT
                        .ask(bus, Empty.VALUE)
                        .compose(draft -> handOut(draft, members).map(draft.fingerprint()))
                        .compose(fingerprint -> switchTo(fingerprint, term, terms, members)))
                .recover(
                        cause -> refuse(
                                "The key was not rotated, because the new one could not be kept: %s."
                                        .formatted(cause.getMessage()),
                                "Every running server must answer, and be able to write its encryption.key. Mend or stop that one, and try again."))
                .andThen(done -> underWay = false);
    }

    private Future<List<String>> running() {
        return everyone.isEmpty()
                ? Future.succeededFuture(List.of())
                : StoreBus.ROLL
                        .ask(bus, Empty.VALUE)
                        .map(roll -> roll.members().stream().map(Member::name).toList());
    }

    private Future<?> handOut(KeyBus.Draft draft, List<String> members) {
        return Future.join(members.stream()
                .map(member -> KeyBus.KEEP
                        .askAt(bus, member, draft.keys())
                        .recover(
                                cause -> Future.failedFuture("at member %s, %s".formatted(member, cause.getMessage()))))
                .toList());
    }

    private Future<Outcome<KeyRotation>> switchTo(String fingerprint, Term term, Terms terms, List<String> members) {
        var record = AuditRecord.accepted(
                Term.now(), terms.actor(), terms.origin(), AuditRecord.Target.NONE, AuditRecord.Result.CHANGED);
        return KeyBus.SWITCH
                .ask(bus, new KeyBus.Switch(term.epoch(), fingerprint, record))
                .<Outcome<KeyRotation>>map(resealed -> {
                    var rotation = new KeyRotation(
                            KeyRotation.shown(fingerprint), resealed.done(), members, warnings(resealed, members));
                    LOG.info("The encryption key is now {}. Back up encryption.key again.", rotation.key());
                    return new Outcome.Ok<>(rotation);
                })
                .otherwise(cause -> new Outcome.Refused<>(new Problem(
                        ErrorCode.OUTCOME_UNKNOWN,
                        "The key may or may not have been rotated (%s). Either way, all secrets still open."
                                .formatted(cause.getMessage()),
                        "Rotate it again.")));
    }

    private List<String> warnings(KeyBus.Resealed resealed, List<String> members) {
        var warnings = new ArrayList<String>();
        for (String member : everyone) {
            if (!members.contains(member))
                warnings.add("Member %s is away. Copy encryption.key to it from another member before it returns."
                        .formatted(member));
        }
        if (resealed.locked() > 0)
            warnings.add("Left unchanged, for want of the key that was lost: %s."
                    .formatted(Spelling.count(resealed.locked(), "stored value")));
        return warnings;
    }

    private static Future<Outcome<KeyRotation>> refuse(String detail, String remedy) {
        return Troubles.refuse(new Problem(ErrorCode.CONFLICT, detail, remedy));
    }
}
