package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.workload.Explainer;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Role;
import dev.muster.model.Stray;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Namespace {@code default} is the guest on a cluster of {@code platform}. */
class SharingTest {
    private static final String SHARED = "sharedWith: [default]";
    private static final String TRUSTED = SHARED + ", hostAccess: [default]";
    private static final String CONTAINER = "run: {container: {image: web}, readiness: {command: [check]}}";

    private final World world = new World().cluster("platform/east", SHARED);
    private final Tenant owner = new Tenant(world, "platform");

    @Test
    void aGuestMayRunContainersAndIsToldWhyNotProcesses() {
        world.workload("web", CONTAINER).workload("patient", "placement: {whenFull: wait}");
        Problem refusal = world.refused(World.put("shell", ""));

        assertThat(world.runningOn("web")).containsExactly("east");
        assertThat(refusal.detail()).contains("1 cluster whose hostAccess does not name the namespace");
        assertThat(refusal.remedy()).contains("spec.hostAccess");
        assertThat(Explainer.explain(world.situation(), Kind.WORKLOAD, World.key("patient"))
                        .<String>fold(Json::show, Json::show))
                .contains("\"hostAccess\"");
        assertThat(world.cluster("platform/east", TRUSTED).runningOn("patient")).containsExactly("east");
    }

    @Test
    void noApplicationJobUpdateOrWorkloadOnEachClusterIsAWayRound() {
        assertThat(world.refused(Apps.put(Apps.components("api"))).detail()).contains("hostAccess");
        assertThat(world.refused(World.put("job", "run: {process: {command: [x]}, restart: never}"))
                        .detail())
                .contains("hostAccess");
        world.workload("each", "per: cluster")
                .workload("web", CONTAINER)
                .workload("web", "")
                .advanceSeconds(60);

        assertThat(world.remote("east").started)
                .singleElement()
                .matches(start -> start.run().container() != null);
        assertThat(world.runningOn("web")).containsExactly("east");
        assertThat(world.status("web").reason()).contains("hostAccess");
    }

    @Test
    void aPodThatWouldGetTheOwnersServiceAccountNeedsHostAccessToo() {
        var mapped = new World("providers.map.kubernetes=fake");
        mapped.cluster("platform/east", "provider: kubernetes, kubernetes: {serviceAccount: deployer}, " + SHARED);

        assertThat(mapped.refused(World.put("web", CONTAINER)).detail()).contains("hostAccess");
    }

    @Test
    void withdrawingHostAccessStopsProcessesAtOnceEvenIfPinnedOrUnfinished() {
        world.cluster("platform/east", TRUSTED)
                .workload("web", CONTAINER)
                .workload("pinned", "failover: {mode: never}")
                .workload("job", "run: {process: {command: [x]}, restart: never}");

        assertThat(change(SHARED).warnings())
                .containsExactly("Stopping 2 instances of namespaces that no longer have host access.");
        assertThat(world.advanceSeconds(10).remote("east").running.values())
                .extracting(copy -> copy.assignment().workload())
                .containsExactly("web");
        assertThat(world.status("pinned").reason()).contains("hostAccess");
        assertThat(world.database.events)
                .filteredOn(event -> event.type() == EventType.INSTANCE_STOPPING)
                .hasSize(2)
                .allMatch(event ->
                        event.actor().equals(Event.MUSTER) && event.message().contains("hostAccess"));
        assertThat(world.cluster("own", "").advanceSeconds(10).runningOn("pinned"))
                .containsExactly("own");
    }

    @Test
    void aContainerThatIsNoLongerWelcomeRunsOnUntilItHasAnotherPlaceAndIsNotStartedAgain() {
        world.workload("web", CONTAINER);

        assertThat(change("").warnings()).singleElement().asString().contains("1 instance", "runs on until then");
        assertThat(world.advanceSeconds(60).runningOn("web")).containsExactly("east");
        assertThat(world.refused(new Command.SetHalt(world.instance("web").key(), InstanceStatus.Halt.RESTART))
                        .detail())
                .contains("spec.sharedWith");
        assertThat(world.cluster("own", "").advanceSeconds(10).runningOn("web")).containsExactly("own");
    }

    @Test
    void hostAccessAloneSharesNothing() {
        assertThat(change("hostAccess: [default]").warnings())
                .singleElement()
                .asString()
                .contains("sharedWith does not name it");
        assertThat(world.refused(World.put("shell", "")).detail()).contains("No cluster is registered");
    }

    @Test
    void nobodyDrawsTheWorkOfAnotherNamespaceOntoTheirOwnCluster() {
        assertForbidden(Kind.CLUSTER, "lure", "provider: fake, price: 0, " + SHARED);
        assertForbidden(Kind.CLUSTER, "lure", "provider: fake, sharedWith: ['*']");
        assertForbidden(Kind.CLUSTER, "east", "provider: fake, sharedWith: [default, shop]");
        assertThat(world.workload("web", CONTAINER).runningOn("web")).containsExactly("east");

        change("region: eu, " + TRUSTED);
        change("");
        assertForbidden(Kind.CLUSTER, "east", "provider: fake, " + SHARED);

        var ofBoth = new Principal("both", "both", Role.ADMIN, List.of("platform", "default"), null);
        assertThat(world.ask(World.put(Kind.CLUSTER, "platform/east", "provider: fake, " + SHARED), Terms.of(ofBoth)))
                .isInstanceOf(Outcome.Ok.class);
    }

    @Test
    void anOwnerMayNarrowWhatIsSharedWithAll() {
        world.cluster("platform/east", "sharedWith: ['*']");

        assertThat(change("sharedWith: [shop]").effect()).isEqualTo(Reply.Effect.CHANGED);
    }

    @Test
    void aDrainThatAGuestBlocksDoesNotNameIt() {
        world.workload("xyzzy", CONTAINER);
        var drain = new Command.SetCordon(World.key("platform/east"), null, Command.SetCordon.Step.DRAIN, false);

        owner.ask(drain);

        assertThat(owner.told)
                .singleElement()
                .asString()
                .contains("work of another namespace could not leave")
                .doesNotContain("xyzzy");
        assertThat(world.obstacleTo(drain).orElseThrow().detail()).contains("xyzzy");
    }

    @Test
    void aGuestsStrayIsShownWithoutItsNameAndCanBeStopped() {
        Database backup = world.database.copy();
        String uid = world.workload("xyzzy", CONTAINER).instance("xyzzy").uid();
        world.restore(backup).advanceSeconds(60);

        String shown = Json.show(world.storedCluster("platform/east"));
        assertThat(shown).doesNotContain("xyzzy");
        assertThat(Json.read(shown, Cluster.class).status().strays())
                .extracting(Stray::uid)
                .containsExactly(uid);
        owner.ask(new Command.RemoveStrays(World.key("platform/east")));
        assertThat(world.advanceSeconds(10).runningOn("xyzzy")).isEmpty();
    }

    @Test
    void secretsAndCredentialsAreLookedUpInOnesOwnNamespaceOnly() {
        String run = "run: {container: {image: web}, env: [{name: P, secret: {name: db, key: password}}]}";
        world.global(Kind.SECRET, "platform/db", "data: {password: theirs}")
                .global(Kind.PROVIDER_CONFIG, "platform/login", "proxy: {token: theirs}");

        assertThat(world.refused(World.put("web", run)).detail()).contains("namespace default has none");
        assertThat(world.refused(World.put(Kind.CLUSTER, "own", "provider: fake, providerConfig: login"))
                        .detail())
                .contains("there is no login");

        world.global(Kind.SECRET, "db", "data: {password: ours}")
                .workload("web", run)
                .workload("platform/web", run);
        assertThat(world.remote("east").started)
                .extracting((Assignment start) -> start.berth().instance().namespace() + ":"
                        + start.valueOf(start.run().env().get(0)))
                .containsExactly("default:ours", "platform:theirs");
    }

    @Test
    void anOwnersNameReachesNoFurtherThanTheAskersNamespaces() {
        new Tenant(world, "default").ask(World.put("web", CONTAINER));
        owner.ask(World.put("platform/api", CONTAINER));

        assertThat(owner.plan().leftovers()).singleElement().asString().contains("api");
    }

    @Test
    void onlyAnAdministratorOfAllSetsWhatTheServerRuns() {
        String exec = "kubernetes: {exec: {command: login, env: {KEY: value}}}";
        assertForbidden(Kind.PROVIDER_CONFIG, "login", exec);
        assertForbidden(Kind.PROVIDER_CONFIG, "login", "custom: {settings: {keyFile: key.pem}}");
        String cluster = "provider: fake, providerConfig: login, address: '127.0.0.1:1'";
        world.global(Kind.PROVIDER_CONFIG, "platform/login", exec).cluster("platform/west", cluster);

        assertForbidden(Kind.PROVIDER_CONFIG, "login", exec.replace("value", "other"));
        assertForbidden(Kind.PROVIDER_CONFIG, "login", "kubernetes: {exec: {command: login, args: [more]}}");
        assertForbidden(Kind.PROVIDER_CONFIG, "login", "kubernetes: {tlsServerName: other, exec: {command: login}}");
        assertForbidden(Kind.CLUSTER, "west", cluster.replace(":1", ":2"));
        assertForbidden(Kind.CLUSTER, "north", cluster);

        accepted(World.put(Kind.CLUSTER, "platform/west", cluster + ", region: eu"));
        accepted(World.put(
                Kind.PROVIDER_CONFIG, "platform/login", "description: ours, kubernetes: {exec: {command: login}}"));
        accepted(World.put(Kind.PROVIDER_CONFIG, "platform/login", "kubernetes: {token: plain}"));
    }

    private void assertForbidden(Kind kind, String name, String spec) {
        Resource wanted = World.document(kind, "platform/" + name, "", spec);
        for (Outcome<Reply> outcome : List.of(
                owner.ask(new Command.Put(wanted, false)),
                owner.plan(wanted).steps().get(0).reply()))
            assertThat(outcome)
                    .isInstanceOfSatisfying(
                            Outcome.Refused.class,
                            refused -> assertThat(refused.problem().code()).isEqualTo(ErrorCode.FORBIDDEN));
    }

    private Reply change(String sharing) {
        return accepted(World.put(
                Kind.CLUSTER, "platform/east", "provider: fake, capacity: {cpu: 4, memory: 16Gi}, " + sharing));
    }

    private Reply accepted(Command command) {
        return World.taken(owner.ask(command));
    }
}
