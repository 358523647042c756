package dev.muster.provider.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.proto.site.SiteDescription;
import dev.muster.provider.Authority;
import dev.muster.provider.Samples;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.site.Features;
import dev.muster.rpc.site.SiteProtocol;
import dev.muster.rpc.site.SiteReplies;
import dev.muster.server.TestKeys;
import io.vertx.core.Future;
import io.vertx.grpc.common.GrpcStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Muster makes of a site that somebody else wrote. */
@Tag("backends")
class SiteLinkTest {
    private static final Authority US = new Authority("us", 1);

    private final Dialling muster = new Dialling(ScriptedSite.TOKEN);
    private final ScriptedSite site = new ScriptedSite(muster.vertx, TestKeys.first());
    private final Dialling.Link link =
            muster.link(site.address, TestKeys.first().certificate());
    private final List<String> started = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        muster.close();
    }

    @Test
    void theSitesStateAndIdentityAreTheProbe() {
        assertThat(((Probe.Healthy) link.poll()).room().identity()).isEqualTo("site-1");

        site.description = SiteDescription.newBuilder().setState(SiteDescription.State.STARTING);
        assertThat(link.poll()).isEqualTo(new Probe.Starting("The site is starting."));

        site.description = SiteDescription.newBuilder()
                .setState(SiteDescription.State.NOT_READY)
                .setReason("No\npower.\0");
        assertThat(link.poll()).isEqualTo(new Probe.Down("The site says that it is not ready: No power. "));
    }

    @Test
    void aDescriptionThatMakesNoSenseKeepsTheSiteOutAndEvictsNothing() {
        site.description = ScriptedSite.ready().setStateValue(9);

        assertThat(link.poll())
                .isInstanceOfSatisfying(
                        Probe.Unwatchable.class,
                        probe -> assertThat(probe.reason())
                                .contains("not valid: state must be STARTING, READY or NOT_READY, was 9"));
    }

    @Test
    void anErrorIsNoEmptyListAndItsTextIsTidied() {
        site.answer(
                SiteProtocol.LIST,
                request -> Future.failedFuture(new CallFailed(GrpcStatus.INTERNAL, "disk\nfull" + "x".repeat(3000))));

        assertThatThrownBy(() -> link.call(cluster -> cluster.list(US)))
                .hasMessageContaining("INTERNAL: disk full")
                .satisfies(failure -> assertThat(failure.getMessage()).hasSizeLessThan(1100));
    }

    @Test
    void anAssignmentThatNeedsMoreThanTheSiteSupportsFailsUnsentAndHoldsBackNoOther() {
        runEverything();
        lists(new Listing(List.of(Samples.running("older")), false, Set.of("n1")));

        List<Sighting> shown = link.call(cluster -> cluster.start(
                US,
                List.of(
                        withEnv("new", "n1", "live"),
                        Samples.assignment("plain", "n1"),
                        withEnv("older", "n1", "live"),
                        withEnv("unknown", "n2", "live"))));

        assertThat(started).containsExactly("plain");
        assertThat(shown)
                .extracting(Sighting::uid, Sighting::phase)
                .containsExactlyInAnyOrder(
                        tuple("new", InstancePhase.FAILED),
                        tuple("plain", InstancePhase.RUNNING),
                        tuple("older", InstancePhase.RUNNING));
        assertThat(shown)
                .anySatisfy(one -> assertThat(one.message()).contains("does not support run.env.name, run.env.value"));
    }

    @Test
    void whatDoesNotFitInOneMessageGoesInAnotherAndWhatFitsInNoneFails() {
        runEverything();
        lists(new Listing(List.of(), true, Set.of()));
        site.description = ScriptedSite.ready().addAllSupports(Features.ALL);
        String large = "x".repeat(1_500_000);
        var waiting = new ArrayList<>(List.of(
                withEnv("huge", null, large.repeat(11)),
                withEnv("a", null, large),
                withEnv("b", null, large),
                withEnv("c", null, large)));

        List<Sighting> shown = link.call(cluster -> cluster.start(US, waiting));
        waiting.removeIf(one ->
                shown.stream().anyMatch(seen -> seen.uid().equals(one.berth().uid())));
        link.call(cluster -> cluster.start(US, waiting));

        assertThat(started).containsExactly("a", "b", "c");
        assertThat(shown)
                .filteredOn(one -> one.phase() == InstancePhase.FAILED)
                .singleElement()
                .matches(one -> one.uid().equals("huge") && one.message().contains("more than 15Mi"));
    }

    @Test
    void anOldSiteDeclaresNoFeatureWantsNoMapAndConfirmsNoErasure() {
        assertThat(((Probe.Healthy) link.poll()).room().supports()).isEmpty();
        link.call(cluster -> cluster.publish(US, Samples.map(1, "default", "web")));
        assertThatThrownBy(() -> link.call(cluster -> cluster.erase(US, List.of(new Plot("default", "a", null)))))
                .hasMessageContaining("UNIMPLEMENTED");
    }

    @Test
    void whatWasNotAskedAboutIsDropped() {
        site.answer(
                SiteProtocol.STOP,
                request -> Future.succeededFuture(AgentMessages.write(List.of(
                        Samples.shown("asked", InstancePhase.STOPPED),
                        Samples.shown("other", InstancePhase.STOPPED)))));
        var usage = new Usage("asked", new Cpu(250), new Bytes(1024));
        site.answer(
                SiteProtocol.METRICS,
                request -> Future.succeededFuture(
                        AgentMessages.writeUsages(List.of(usage, new Usage("other", Cpu.NONE, Bytes.NONE)))));
        List<Berth> asked = List.of(Samples.berth("asked", null));

        assertThat(link.<List<Sighting>>call(cluster -> cluster.stop(US, asked)))
                .extracting(Sighting::uid)
                .containsExactly("asked");
        assertThat(link.<List<Usage>>call(cluster -> cluster.usage(asked))).containsExactly(usage);
    }

    @Test
    void logsAndMetricsAreOptional() {
        Berth web = Samples.berth("web", null);

        assertThat(link.<List<Usage>>call(cluster -> cluster.usage(List.of(web))))
                .isEmpty();
        assertThat(link.call(cluster -> cluster.logs(web, 10)).<String>fold(text -> text, Problem::detail))
                .isEqualTo("The site of web does not serve logs.");
    }

    private void runEverything() {
        site.answer(SiteProtocol.RUN, request -> {
            List<String> uids = request.getItemsList().stream()
                    .map(item -> item.getAssignment().getInstance().getUid())
                    .toList();
            started.addAll(uids);
            return Future.succeededFuture(
                    AgentMessages.write(uids.stream().map(Samples::running).toList()));
        });
    }

    private void lists(Listing listing) {
        site.answer(SiteProtocol.LIST, request -> Future.succeededFuture(SiteReplies.write(listing, List.of())));
    }

    private static Assignment withEnv(String uid, String node, String value) {
        var run = new Run(
                new Run.Command(List.of("server")),
                null,
                null,
                List.of(new Run.Variable("MODE", value)),
                List.of(),
                null,
                Run.Restart.ALWAYS,
                List.of(),
                List.of(),
                Run.Stop.STANDARD);
        return new Assignment(Samples.berth(uid, node), "web", 0, run, Resources.NONE);
    }
}
