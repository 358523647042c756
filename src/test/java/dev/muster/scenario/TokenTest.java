package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Role;
import dev.muster.model.Token;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokenTest {
    private static final String JOIN = "role: join, cluster: rack";
    private static final String ADMIN = "role: admin, namespaces: ['*']";
    private static final Command SPEND = new Command.SpendToken();

    private final World world = new World();

    @Test
    void aJoinTokenIsSpentOnceAndThenStandsForItsClusterUntilItIsRevoked() {
        Principal joining = issue("host", JOIN).principal();
        assertThat(world.atOnce(List.of(SPEND, SPEND), Terms.of(joining)))
                .map(TokenTest::said)
                .containsExactly("taken", "Token host has already been used, and a join token works only once.");

        world.restartAfter(Duration.ofHours(2)).advanceSeconds(1);
        assertThat(said(world.ask(SPEND, Terms.of(joining)))).contains("already been used");
        assertThat(stored("host").phase()).isEqualTo(Token.Phase.ACTIVE);
        assertThat(stored("host").principal())
                .isEqualTo(new Principal("host", joining.uid(), Role.CLUSTER, List.of(), World.key("rack")));
        world.accepted(new Command.RevokeToken(Key.global("host")));
        assertThat(stored("host").phase()).isEqualTo(Token.Phase.REVOKED);
    }

    @Test
    void aJoinTokenThatHasLapsedCannotBeSpent() {
        Principal late = issue("late", JOIN).principal();
        Principal revoked = issue("revoked", JOIN).principal();
        Principal replaced = issue("replaced", JOIN).principal();
        world.accepted(new Command.RevokeToken(Key.global("revoked")));
        world.accepted(new Command.Delete(Kind.TOKEN, Key.global("replaced"), false));
        issue("replaced", JOIN);

        assertThat(said(world.ask(SPEND, Terms.of(revoked)))).contains("was revoked");
        assertThat(said(world.ask(SPEND, Terms.of(replaced)))).contains("was deleted");
        assertThat(said(world.stallFor(Duration.ofHours(1)).ask(SPEND, Terms.of(late))))
                .contains("expired at");
    }

    @Test
    void anExpiryIsRecordedOnceAtItsTimeAlsoAfterARestart() {
        issue("brief", ADMIN + ", expiresAfter: 10s");
        issue("lasting", ADMIN);
        world.restartAfter(Duration.ZERO).advanceSeconds(9);
        assertThat(stored("brief").phase()).isEqualTo(Token.Phase.ACTIVE);
        world.advanceSeconds(5);
        assertThat(stored("brief").phase()).isEqualTo(Token.Phase.EXPIRED);
        assertThat(world.database.events)
                .filteredOn(event -> event.type() == EventType.TOKEN_EXPIRED)
                .map(Event::name)
                .containsExactly("brief");
    }

    @Test
    void aTokenCannotOutliveItselfUnderAnotherName() {
        Token visitor = issue("visitor", ADMIN + ", expiresAfter: 1h");
        Terms terms = Terms.of(visitor.principal());
        world.atOnce(
                List.of(
                        order("endless", ADMIN),
                        order("long", ADMIN + ", expiresAfter: 2h"),
                        order("short", ADMIN + ", expiresAfter: 1m")),
                terms);

        assertThat(List.of(stored("endless"), stored("long")))
                .map(token -> token.status().expiresAt())
                .containsOnly(visitor.status().expiresAt());
        assertThat(stored("short").status().expiresAt())
                .isBefore(visitor.status().expiresAt());
        world.accepted(new Command.RevokeToken(visitor.key()));
        assertThat(said(world.ask(order("last", ADMIN), terms))).contains("was revoked");
    }

    @Test
    void noTokenCanPassForMusterOrItsAdministratorInEvents() {
        for (String name : List.of("admin", "Muster", "anonymous"))
            assertThat(world.refused(order(name, ADMIN)).detail()).contains("Muster's own");
    }

    private Token issue(String name, String spec) {
        return (Token) world.accepted(order(name, spec)).resource();
    }

    private Token stored(String name) {
        return world.database.all(Token.class).stream()
                .filter(token -> token.key().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Command order(String name, String spec) {
        return new Command.IssueToken((Token) World.document(Kind.TOKEN, name, "", spec), "digest of " + name);
    }

    private static String said(Outcome<Reply> outcome) {
        return outcome.fold(reply -> "taken", Problem::detail);
    }
}
