package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Writes;
import dev.muster.format.Json;
import dev.muster.model.Confidential;
import dev.muster.model.ErrorCode;
import dev.muster.model.Kind;
import dev.muster.model.Secret;
import dev.muster.model.SecretKey;
import dev.muster.model.Summary;
import dev.muster.model.WaitCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SecretTest {
    private static final String API =
            "replicas: 2, run: {process: {command: [api]}, env: [{name: P, secret: {name: db, key: password}}]}";

    private final World world =
            World.withClusters("east", "west").global(Kind.SECRET, "db", "data: {password: first, other: x}");

    @Test
    void onlyTheValuesThatAreUsedGoAndOnlyWhereAnInstanceRuns() {
        world.workload("api", API + ", placement: {where: {cluster: [east]}}")
                .workload("plain", "placement: {where: {cluster: [west]}}");

        assertThat(world.remote("east").started)
                .hasSize(2)
                .allMatch(assignment -> assignment.secrets().equals(Map.of("db/password", new Confidential("first"))));
        assertThat(world.remote("west").started)
                .singleElement()
                .matches(assignment -> assignment.secrets().isEmpty());
        assertThat(world.database.snapshot().resources().stream().map(Json::show))
                .noneMatch(json -> json.contains("first"));
        assertThat(world.database.events.toString() + world.remote("east").started)
                .doesNotContain("first");
    }

    @Test
    void aChangeOfAValueRollsItsUsersAndNoOtherChangeDoes() {
        world.workload("api", API)
                .always(() -> assertThat(world.servingOn("api")).hasSizeGreaterThanOrEqualTo(2));
        world.global(Kind.SECRET, "db", "data: {password: first, other: y}")
                .global(Kind.SECRET, "db", "description: Kept");
        assertThat(world.status("api").version()).isEqualTo(1);

        world.global(Kind.SECRET, "db", "data: {password: second}").advanceSeconds(5);
        assertThat(passwords()).containsExactly("second", "second");
        assertThat(world.accepted(World.put("api", API)).effect()).isEqualTo(Reply.Effect.UNCHANGED);
        assertThat(world.restartAfter(Duration.ZERO).status("api").version()).isEqualTo(2);
    }

    @Test
    void aBadValueStallsAndTheOldInstancesStay() {
        world.workload("api", API + ", rollout: {deadline: 30s, autoRollback: true}");
        List.of("east", "west")
                .forEach(name -> world.remote(name).neverReady =
                        assignment -> assignment.secrets().containsValue(new Confidential("typo")));

        world.global(Kind.SECRET, "db", "data: {password: typo}").advanceSeconds(120);
        assertThat(passwords()).containsExactly("first", "first");
        world.global(Kind.SECRET, "db", "data: {password: second}").advanceSeconds(5);
        assertThat(passwords()).containsExactly("second", "second");
    }

    @Test
    void whatIsInUseCannotGoAndWhatIsMissingCannotBeUsed() {
        assertThat(world.refused(World.put("api", API.replace("name: db", "name: nope")))
                        .detail())
                .contains("Secret nope");
        assertThat(world.refused(World.put("api", API.replace("key: password", "key: nope")))
                        .detail())
                .contains("[other, password]");
        assertThat(world.refused(World.put("shop/api", API)).detail()).contains("namespace shop");
        world.workload("api", API);

        var delete = new Command.Delete(Kind.SECRET, World.key("db"), true);
        assertThat(world.refused(delete).detail()).contains("1 workload: api");
        assertThat(world.refused(World.put(Kind.SECRET, "db", "data: {other: x}"))
                        .code())
                .isEqualTo(ErrorCode.CONFLICT);

        world.workload("api", "").advanceSeconds(5).accepted(delete);
        assertThat(world.refused(new Command.UndoRollout(World.key("api"), null))
                        .detail())
                .contains("Secret db");
    }

    @Test
    void withTheWrongEncryptionKeyWhatRunsIsLeftAloneUntilTheSecretIsGivenAgain() {
        world.workload("api", API);
        Secret stored = world.database.all(Secret.class).get(0);
        var locked = new Secret(stored.metadata(), new Secret.Spec(null, null), stored.status());
        world.database.commit(new Writes(
                List.of(new Writes.Saved(locked, stored)), List.of(), List.of(), List.of(), List.of(), Summary.EMPTY));

        assertThat(world.restartAfter(Duration.ZERO)
                        .advanceSeconds(120)
                        .status("api")
                        .code())
                .isEqualTo(WaitCode.SECRET_UNREADABLE);
        assertThat(passwords()).containsExactly("first", "first");
        world.global(Kind.SECRET, "db", "data: {password: second}").advanceSeconds(5);
        assertThat(passwords()).containsExactly("second", "second");
    }

    @Test
    void aClusterThatReportsOnItselfCannotBeSentOne() {
        world.cluster("own", "provider: external");
        assertThat(world.refused(World.put("api", API + ", placement: {where: {cluster: [own]}}"))
                        .detail())
                .contains("without support");
    }

    private List<String> passwords() {
        return Stream.of("east", "west")
                .flatMap(name -> world.remote(name).running.values().stream())
                .map(copy -> copy.assignment().reveal(new SecretKey("db", "password")))
                .toList();
    }
}
