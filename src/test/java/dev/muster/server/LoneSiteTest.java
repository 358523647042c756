package dev.muster.server;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.agent.AgentOptions;
import dev.muster.agent.AgentVerticle;
import dev.muster.agent.LinkState;
import dev.muster.bus.TlsBus;
import dev.muster.format.Documents;
import dev.muster.format.SettingsReader;
import dev.muster.format.Source;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Key;
import dev.muster.model.Manifest;
import dev.muster.model.Probe;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Resource;
import dev.muster.model.Room;
import dev.muster.provider.Authority;
import dev.muster.provider.Samples;
import dev.muster.provider.proxy.Dialling;
import dev.muster.rpc.Peer;
import dev.muster.rpc.pki.Issuer;
import io.vertx.core.Future;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Muster's own site, through the real provider. */
@Tag("backends")
class LoneSiteTest {
    private static final String FAKES = "site.provider=fake";

    @TempDir
    Path root;

    private final Dialling muster = new Dialling("not-yet-known");
    private Path data;
    private LoneSite site;
    private LoneSite.Started started;

    @BeforeEach
    void giveItKeys() throws IOException {
        data = root.resolve("site");
        TestKeys.first().putIn(data);
    }

    @AfterEach
    void close() throws IOException {
        muster.close();
        if (site != null) site.close();
    }

    @Test
    void theFirstStartMakesPrivateFilesAndARestartKeepsThem() throws Exception {
        data = root.resolve("fresh");
        Room first = room(restart(FAKES, "site.fakeNodes=2"));
        String fingerprint = started.fingerprint();
        String token = Files.readString(data.resolve("site.token"));

        assertThat(first.nodes()).hasSize(2);
        assertThat(first.identity())
                .isEqualTo(Files.readString(data.resolve("site.id")).strip());
        for (String file : List.of("site.key", "site.crt", "site.id", "site.token", "admin.token", "register.yaml"))
            assertThat(Files.getPosixFilePermissions(data.resolve(file)))
                    .as(file)
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        assertThat(room(restart(FAKES, "site.fakeNodes=2"))).isEqualTo(first);
        assertThat(started.fingerprint()).isEqualTo(fingerprint);
        assertThat(data.resolve("site.token")).hasContent(token);
    }

    @Test
    void theHighestEpochOfEachInstallationOutlastsARestart() throws Exception {
        Dialling.Link before = restart(FAKES);
        room(before);
        before.call(cluster -> cluster.list(new Authority("ours", 7)));

        Dialling.Link after = restart(FAKES);
        room(after);

        assertThatThrownBy(() -> after.call(
                        cluster -> cluster.start(new Authority("ours", 6), List.of(Samples.assignment("late", null)))))
                .hasMessageContaining("FAILED_PRECONDITION: Epoch 6 is over: this site has seen epoch 7");
        assertThat(after.call(cluster -> cluster.list(new Authority("ours", 7))).sightings())
                .isEmpty();
        assertThat(after.call(cluster -> cluster.list(new Authority("theirs", 1)))
                        .whole())
                .isTrue();
    }

    @Test
    void whileItWaitsForItsNodesItIsStartingAndListsNothing() throws Exception {
        Files.writeString(data.resolve("site.json"), "{\"nodes\": [\"node-1\", \"node-2\"]}");

        Dialling.Link link = restart(FAKES, "site.fakeNodes=1", "site.startup=1h");

        eventually(() -> assertThat(link.poll())
                .isEqualTo(new Probe.Starting("The site is starting: It is waiting for 1 node to come back: node-2.")));
        assertThatThrownBy(() -> link.call(cluster -> cluster.list(new Authority("ours", 1))))
                .hasMessageContaining("The site is starting");
        assertThat(room(restart(FAKES, "site.fakeNodes=2", "site.startup=1h")).nodes())
                .hasSize(2);
        assertThat(room(restart(FAKES, "site.fakeNodes=1", "site.startup=1ms")).nodes())
                .hasSize(1);
    }

    @Test
    void withoutAgentsItIsNotReadyOnceTheirTimeIsUp() throws Exception {
        Dialling.Link link = restart("site.startup=1ms", "collector.timeout=100ms");

        eventually(() -> assertThat(link.poll()).isInstanceOf(Probe.Down.class));
    }

    @Test
    @Tag("backends")
    void realAgentsJoinByTheSitesNameAndAreWaitedForAfterARestart() throws Exception {
        Dialling.Link first = restart("site.name=edge", "site.startup=1h");
        assertThat(first.poll()).isInstanceOf(Probe.Starting.class);
        var states = new CopyOnWriteArrayList<LinkState>();
        join("other", "stray", states::add);
        join("edge", "one", state -> {});
        String two = join("edge", "two", state -> {});
        eventually(() ->
                assertThat(room(first).nodes()).extracting(Room.Node::name).containsExactly("one", "two"));
        eventually(() -> assertThat(states).extracting(LinkState::kind).containsExactly(LinkState.Kind.REFUSED));
        assertThat(states.get(0).message())
                .contains("This site is cluster edge, not other. Start the agent with --cluster edge.");
        eventually(() -> assertThat(data.resolve("site.json")).content().contains("one", "two"));
        await(muster.vertx.undeploy(two));

        Dialling.Link second = restart("site.name=edge", "site.startup=1h", "grpc.address=" + started.agents());

        eventually(() -> assertThat(second.poll().toString()).contains("1 node to come back: two"));
        join("edge", "two", state -> {});
        assertThat(room(second).nodes()).filteredOn(Room.Node::ready).hasSize(2);
    }

    @Test
    @Tag("backends")
    void anAgentThatJoinsLaterGetsTheMapFromBeforeARestartWithoutMuster() throws Exception {
        Dialling.Link link = restart("site.name=edge");
        join("edge", "early", state -> {});
        room(link);
        link.call(cluster -> cluster.publish(new Authority("ours", 1), Samples.map(1, "default", "web")));

        restart("site.name=edge", "site.startup=1ms", "collector.interval=200ms", "collector.timeout=100ms");
        join("edge", "one", state -> {});

        eventually(() ->
                assertThat(root.resolve("one/maps/ours/map.json")).content().contains("web-0"));
    }

    @Test
    void withTlsItKeepsToTheFirstMusterAndTheTokenAloneOpensNothing() throws Exception {
        Issuer first = Issuer.create();
        Issuer second = Issuer.create();
        restart(FAKES, "tls.mode=always");
        assertThat(pollAs(first)).isInstanceOf(Probe.Healthy.class);

        Dialling.Link withoutCertificate = restart(FAKES, "tls.mode=always");
        assertThat(withoutCertificate.poll().toString()).contains("not this server's certificate");
        assertThat(pollAs(second).toString()).contains("not this server's certificate", "tls.trust.server");
        assertThat(pollAs(first)).isInstanceOf(Probe.Healthy.class);

        restart(FAKES, "tls.trust.server=" + first.pin() + "," + second.pin());
        assertThat(pollAs(second)).isInstanceOf(Probe.Healthy.class);
    }

    @Test
    void itsAgentsJoinOverTlsAndItsCertificateChangesWithoutARestart() throws Exception {
        Dialling.Link link = restart("site.name=edge", "tls.mode=always");
        join("edge", "one", state -> {});
        assertThat(room(link).nodes()).hasSize(1);
        eventually(() -> assertThat(root.resolve("one/server.pin"))
                .hasContent(started.agentsCa().toString()));

        TestKeys.second().putIn(data);
        eventually(() -> assertThat(started.registration())
                .content()
                .contains(TestKeys.second().certificate().indent(6)));
        assertThat(room(muster.link(started.address(), TestKeys.second().certificate()))
                        .nodes())
                .hasSize(1);
    }

    private Probe pollAs(Issuer authority) throws IOException {
        try (var other = new Dialling(Files.readString(data.resolve("site.token")))) {
            await(TlsBus.AUTHORITY.serve(other.vertx.eventBus(), empty -> Future.succeededFuture(authority.whole())));
            Dialling.Link link = other.link(started.address(), TestKeys.first().certificate());
            return eventuallyGet(() -> {
                Probe probe = link.poll();
                assertThat(probe).isNotInstanceOf(Probe.Starting.class);
                return probe;
            });
        }
    }

    @Test
    void theAgentsTokenDoesNotOpenMustersPort() throws Exception {
        Dialling.Link link = restart(FAKES);
        muster.useToken(Files.readString(started.agentsToken()));

        assertThat(link.poll().toString()).contains("refused the token");
    }

    @Test
    void theAgentsPortGivenByMistakeIsRecognised() throws Exception {
        restart();

        assertThatThrownBy(muster.link(started.agents(), TestKeys.first().certificate())::poll)
                .hasMessageContaining("Does that port speak TLS?");
    }

    @Test
    void aBadRequestIsRefusedWithItsField() throws Exception {
        Dialling.Link link = restart(FAKES);

        assertThatThrownBy(() -> link.call(
                        cluster -> cluster.stop(new Authority("ours", 1), List.of(Samples.berth("a b", null)))))
                .hasMessageContaining("INVALID_ARGUMENT: instance.uid must be");
    }

    @Test
    void aGivenCertificateIsShownAndGoesIntoTheFileThatRegistersIt() throws Exception {
        TestKeys.second().putIn(root);
        Files.writeString(data.resolve("site.token"), "it's#a:token\n");

        Dialling.Link pinnedToItsOwn = restart(
                FAKES,
                "site.certificate=" + root.resolve("site.crt"),
                "site.key=" + root.resolve("site.key"),
                "site.name=007",
                "site.advertise=[::1]:443");

        assertThat(pinnedToItsOwn.poll().toString()).contains("shown: " + started.fingerprint());
        List<Resource> documents = StartFailure.unless(Documents.read(
                        List.of(new Source("register.yaml", Files.readAllBytes(started.registration())))))
                .manifests()
                .stream()
                .map(Manifest::resource)
                .toList();
        assertThat(documents).extracting(document -> document.key().name()).containsExactly("007", "007");
        assertThat(((ProviderConfig) documents.get(0)).spec().proxy().token().text())
                .isEqualTo("it's#a:token");
        ClusterSpec spec = ((Cluster) documents.get(1)).spec();
        assertThat(spec.address()).isEqualTo("[::1]:443");
        assertThat(room(muster.link(started.address(), spec.proxy().certificate()))
                        .nodes())
                .isNotEmpty();
    }

    @Test
    void whatStopsTheStartIsNamed() throws Exception {
        TestKeys.second().putIn(root);
        String certificate = "site.certificate=" + data.resolve("site.crt");

        assertFails(
                "does not hold the key of the first certificate", certificate, "site.key=" + root.resolve("site.key"));
        assertFails("does not hold the key", certificate, "site.key=" + data.resolve("site.crt"));
        assertFails("absent does not exist", certificate, "site.key=" + root.resolve("absent"));
        assertFails(
                "holds no certificate",
                "site.certificate=" + data.resolve("site.key"),
                "site.key=" + data.resolve("site.key"));
        assertFails("site.certificate needs site.key", certificate);
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertFails("--set site.address=HOST:PORT", "site.address=127.0.0.1:" + taken.getLocalPort());
        }
        Files.writeString(data.resolve("site.json"), "{\"epochs\": [");
        assertFails("site.json is damaged");
        Files.writeString(data.resolve("site.token"), "two words");
        assertFails("site.token must hold");
    }

    private void assertFails(String message, String... settings) {
        assertThatThrownBy(() -> restart(settings)).hasMessageContaining(message);
    }

    private Dialling.Link restart(String... settings) throws Exception {
        if (site != null) site.close();
        site = null;
        Stream<String> anyPorts = Stream.of("site.address=127.0.0.1:0", "grpc.address=127.0.0.1:0");
        site = new LoneSite(
                SettingsReader.with(Stream.concat(anyPorts, Stream.of(settings)).toArray(String[]::new)), data);
        started = site.start();
        muster.useToken(Files.readString(data.resolve("site.token")));
        return muster.link(started.address(), Files.readString(data.resolve("site.crt")));
    }

    private String join(String cluster, String node, Consumer<LinkState> states) throws IOException {
        var peer = new Peer(
                started.agents(), Files.readString(started.agentsToken()).strip());
        var options = AgentOptions.of(peer, new Key(Key.DEFAULT_NAMESPACE, cluster), node, root.resolve(node));
        return await(muster.vertx.deployVerticle(new AgentVerticle(options, System.getenv(), states)));
    }

    private static Room room(Dialling.Link link) {
        return eventuallyGet(() -> ((Probe.Healthy) link.poll()).room());
    }
}
