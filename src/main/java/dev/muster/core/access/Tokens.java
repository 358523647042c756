package dev.muster.core.access;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Role;
import dev.muster.model.Spelling;
import dev.muster.model.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Issues, spends and ends tokens. Every change has an event, because the feed is how each way in learns of it. */
public final class Tokens {
    public static final Problem NOT_A_DOCUMENT = new Problem(
            ErrorCode.INVALID,
            "A token is neither applied nor changed, since its secret is shown only once.",
            "Make one with `muster token create`, and end one with `muster token revoke`.");

    private static final Duration JOINING = Duration.ofHours(1);

    /** Events give these as their actor without any stored token. */
    private static final Set<String> RESERVED =
            Set.of(Event.MUSTER, Principal.ADMINISTRATOR.name(), Principal.ANONYMOUS.name());

    private Tokens() {}

    public static Decision issue(Situation situation, Command.IssueToken command, Principal issuer) {
        Token wanted = command.token();
        String name = wanted.metadata().name();
        if (RESERVED.stream().anyMatch(name::equalsIgnoreCase))
            return Decision.refuse(Problem.invalid("metadata.name", "is one of Muster's own", "Choose another name."));
        if (situation.fleet().tokens().named(name).isPresent())
            return Decision.refuse(new Problem(
                    ErrorCode.ALREADY_EXISTS,
                    "Token %s already exists.".formatted(name),
                    "Choose another name, or free this one with `muster delete token %s`.".formatted(name)));

        Duration life = wanted.spec().expiresAfter();
        if (life == null && wanted.spec().role() == Role.JOIN) life = JOINING;
        Instant end = life == null ? null : situation.now().plus(life);
        Instant latest = null;
        if (issuer.isStored()) {
            Optional<Problem> lapse = lapse(situation, issuer);
            if (lapse.isPresent()) return Decision.refuse(lapse.get());
            latest = of(situation, issuer).orElseThrow().status().expiresAt();
        }
        // Otherwise a token that expires could keep its rights for ever, under another name.
        boolean cut = latest != null && (end == null || end.isAfter(latest));
        var token = new Token(
                wanted.metadata().created(situation.ids().next(), situation.now()),
                wanted.spec(),
                new Token.Status(Token.Phase.ACTIVE, cut ? latest : end, issuer.name(), false, command.digest()));
        return Decision.of(
                new Changes().save(token, EventType.TOKEN_CREATED, "Created with " + rightsOf(token.spec()) + "."),
                Reply.Effect.CREATED,
                token,
                cut
                        ? List.of("It expires at %s, as token %s does, which made it.".formatted(latest, issuer.name()))
                        : unregistered(situation, token.spec().clusterKey()));
    }

    /** The same record then stands for the certificate, so revoking it by the name that it always had shuts that out. */
    public static Decision spend(Situation situation, Principal bearer) {
        Optional<Problem> lapse = lapse(situation, bearer);
        if (lapse.isPresent()) return Decision.refuse(lapse.get());
        Token token = of(situation, bearer).orElseThrow();
        Token.Spec spec = token.spec();
        if (spec.role() != Role.JOIN) return Decision.refuse(Token.spent(bearer.name()));
        var certified = new Token(
                token.metadata().changedTo(token.metadata(), true),
                new Token.Spec(
                        spec.description(), Role.CLUSTER, List.of(), spec.cluster(), spec.clusterNamespace(), null),
                new Token.Status(
                        Token.Phase.ACTIVE,
                        null,
                        token.status().createdBy(),
                        true,
                        token.status().digest()));
        String message = "Exchanged for a certificate with " + rightsOf(certified.spec()) + ".";
        return Decision.of(
                new Changes().save(certified, EventType.TOKEN_SPENT, message), Reply.Effect.CHANGED, certified);
    }

    public static Decision revoke(Token token) {
        if (token.phase() == Token.Phase.REVOKED) return Decision.unchanged(token);
        Token revoked = token.withPhase(Token.Phase.REVOKED);
        return Decision.of(
                new Changes().save(revoked, EventType.TOKEN_REVOKED, "Revoked."), Reply.Effect.CHANGED, revoked);
    }

    public static Decision delete(Token token) {
        return Decision.of(
                new Changes().remove(token, EventType.TOKEN_DELETED, "Deleted."), Reply.Effect.DELETED, null);
    }

    /** Only for the record: a token is refused from its time on, with or without this. */
    public static List<Change> expire(Situation situation) {
        var changes = new Changes();
        for (Token token : situation.fleet().tokens().dueAt(situation.now()))
            changes.save(token.withPhase(Token.Phase.EXPIRED), EventType.TOKEN_EXPIRED, "Expired.");
        return changes.list();
    }

    private static Optional<Token> of(Situation situation, Principal bearer) {
        return situation
                .fleet()
                .tokens()
                .named(bearer.name())
                .filter(token -> token.uid().equals(bearer.uid()));
    }

    /** A member may have admitted the bearer a moment before it heard of a revocation. */
    private static Optional<Problem> lapse(Situation situation, Principal bearer) {
        return of(situation, bearer)
                .map(token -> token.lapse(situation.now()))
                .orElseGet(() -> Optional.of(Token.deleted(bearer.name())));
    }

    private static List<String> unregistered(Situation situation, @Nullable Key cluster) {
        return cluster == null || situation.fleet().cluster(cluster).isPresent()
                ? List.of()
                : List.of("Cluster %s is not registered yet.".formatted(cluster));
    }

    private static String rightsOf(Token.Spec spec) {
        String role = "the role " + Spelling.of(spec.role());
        if (spec.cluster() != null) return role + " for cluster " + spec.clusterKey();
        if (spec.namespaces().contains(Principal.EVERY_NAMESPACE)) return role + " in all namespaces";
        return spec.namespaces().isEmpty() ? role : role + " in " + String.join(", ", spec.namespaces());
    }
}
