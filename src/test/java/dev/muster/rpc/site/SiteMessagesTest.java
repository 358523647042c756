package dev.muster.rpc.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.UnknownFieldSet;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Feature;
import dev.muster.model.InvalidField;
import dev.muster.model.Listing;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.collector.RoomReport;
import dev.muster.proto.site.SiteDescription;
import dev.muster.proto.site.SiteListing;
import dev.muster.proto.site.SiteLogs;
import dev.muster.proto.site.SiteRunRequest;
import dev.muster.provider.Samples;
import dev.muster.rpc.AgentMessages;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SiteMessagesTest {
    private static final Berth WEB = Samples.berth("web", "n1");

    @Test
    void anAssignmentArrivesAsItWasSent() {
        for (Assignment sent : List.of(Samples.assignment("web", "n1"), Samples.assignment("web", null)))
            assertThat(SiteRequests.read(item(sent))).isEqualTo(sent);
    }

    @Test
    void aFieldFromALaterVersionIsRefusedAndNotDropped() {
        SiteRunRequest.Item.Builder item = item(Samples.assignment("web", null)).toBuilder();
        item.getAssignmentBuilder()
                .getRunBuilder()
                .setUnknownFields(UnknownFieldSet.newBuilder()
                        .addField(
                                99,
                                UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                        .build());

        assertThatThrownBy(() -> SiteRequests.read(item.build())).hasMessageContaining("does not know: [run#99]");
    }

    @Test
    void supportForAMessageSaysNothingOfItsFields() {
        var assignment = item(Samples.assignment("web", null)).getAssignment();

        assertThat(Features.lacking(assignment, Set.of("run", "run.process"))).containsExactly("run.process.command");
        assertThat(Features.lacking(assignment, Set.of("run.process.command"))).isEmpty();
    }

    @Test
    void theOrderOfADescriptionDoesNotMatter() {
        Probe one = described(site -> site.getRoomBuilder().addNodes(node("a")).addNodes(node("b")));
        Probe other = described(site ->
                site.getRoomBuilder().addNodes(node("b")).addNodes(node("a")).addRuns(RoomReport.Run.RUN_VM));

        assertThat(one).isInstanceOf(Probe.Healthy.class).isEqualTo(other);
    }

    @Test
    void aDescriptionWithABadPartIsRefusedWhole() {
        assertBad("identity", site -> site.clearIdentity());
        assertBad("identity", site -> site.setIdentity("a\0b"));
        assertBad("room.runs", site -> site.clearRoom());
        assertBad("cpu", site -> site.getRoomBuilder().putTotal("cpu", -1));
        assertBad("room.nodes.name", site -> site.getRoomBuilder().addNodes(node("two words")));
        assertBad(
                "room.nodes[1].name",
                site -> site.getRoomBuilder().addNodes(node("a")).addNodes(node("a")));
        assertBad(
                "room.nodes",
                site -> site.getRoomBuilder().addAllNodes(Collections.nCopies(SiteReplies.MOST_NODES + 1, node("a"))));
        assertBad(
                "room",
                site -> IntStream.rangeClosed(0, SiteReplies.MOST_COUNTERS)
                        .forEach(number -> site.getRoomBuilder().putTotal("device/d" + number, 1)));
    }

    @Test
    void oneBadSightingRefusesTheListing() {
        FromAgent.Sighting good =
                AgentMessages.write(List.of(Samples.running("good"))).getItems(0);
        FromAgent.Sighting other = good.toBuilder().setUid("other").build();
        var endpoint = FromAgent.Sighting.Endpoint.newBuilder()
                .setName("http")
                .setHost("edge")
                .setPort(80)
                .build();
        for (FromAgent.Sighting.Builder bad : List.of(
                good.toBuilder(),
                other.toBuilder().clearUid(),
                other.toBuilder().setPhaseValue(42),
                other.toBuilder().setRestarts(-1),
                other.toBuilder().addEndpoints(endpoint.toBuilder().setPort(70_000)),
                other.toBuilder().addEndpoints(endpoint.toBuilder().setHost("a\0b")))) {
            var sightings = FromAgent.Sightings.newBuilder()
                    .addItems(good)
                    .addItems(bad)
                    .build();
            assertThatThrownBy(() -> SiteReplies.read(sightings), "%s", bad)
                    .isInstanceOf(IllegalArgumentException.class);
        }
        var noisy = FromAgent.Sightings.newBuilder()
                .addItems(other.toBuilder().addEndpoints(endpoint).setMessage("a\0b"))
                .build();
        assertThat(SiteReplies.read(noisy)).extracting(Sighting::message).containsExactly("a b");
    }

    @Test
    void anEmptyReplySpeaksForNothing() {
        Listing listing = SiteReplies.read(SiteListing.getDefaultInstance());

        assertThat(listing.speaksFor(WEB)).isFalse();
        assertThat(listing.speaksFor(Samples.berth("web", null))).isFalse();
    }

    @Test
    void anInstanceThatTheSiteDoesNotNameGoesByItsUid() {
        var named = new Berth(new Ref("shop", "cart-1", "uid-1"), "n1");
        var listing = new Listing(List.of(Samples.running("uid-1"), Samples.running("uid-2")), true, Set.of());

        assertThat(SiteReplies.berths(SiteReplies.write(listing, List.of(named, WEB))))
                .containsExactly(named, Samples.berth("uid-2", null));
    }

    @Test
    void logsAreCutToWhatWasAskedForAndOtherwiseUnchanged() {
        assertThat(logs("one\n\ttwo\n\nfour\n", 3)).isEqualTo("\ttwo\n\nfour\n");
        assertThat(logs("one\ntwo", 1)).isEqualTo("two");
        assertThat(logs("\none\n", 9)).isEqualTo("\none\n");
        assertThat(logs("", 9)).isEmpty();
        assertThat(logs("x".repeat(2 * SiteReplies.LONGEST_LOG), 1)).hasSize(SiteReplies.LONGEST_LOG);
    }

    @Test
    void aSiteSupportsTheFeaturesThatItsPathsAndItsHostsDo() {
        var room = new Room(
                Resources.NONE,
                Resources.NONE,
                List.of(),
                List.of(RunKind.PROCESS),
                "site-1",
                List.of(Feature.FILES, Feature.JOBS));

        assertThat(SiteReplies.read(SiteReplies.describe("site-1", new Probe.Healthy(room))))
                .isEqualTo(new Probe.Healthy(room));
        assertThat(Features.among(Features.ALL)).isEqualTo(Feature.ALL);
        assertThat(Features.among(Features.BASIC)).isEmpty();
        assertThat(Features.ALL).containsAll(Features.BASIC);
    }

    private static SiteRunRequest.Item item(Assignment assignment) {
        return SiteRequests.write(new Shipment.Item(assignment.berth(), AgentMessages.write(assignment)));
    }

    private static String logs(String text, int lines) {
        return SiteReplies.read(SiteLogs.newBuilder().setText(text).build(), WEB, lines)
                .fold(kept -> kept, Problem::detail);
    }

    private static RoomReport.Node node(String name) {
        return RoomReport.Node.newBuilder().setName(name).setReady(true).build();
    }

    private static Probe described(Consumer<SiteDescription.Builder> change) {
        SiteDescription.Builder site = SiteReplies.describe("site-1").setState(SiteDescription.State.READY);
        site.getRoomBuilder().addRuns(RoomReport.Run.RUN_VM);
        change.accept(site);
        return SiteReplies.read(site.build());
    }

    private static void assertBad(String field, Consumer<SiteDescription.Builder> change) {
        assertThatThrownBy(() -> described(change))
                .isInstanceOfSatisfying(
                        InvalidField.class,
                        invalid -> assertThat(invalid.field()).isEqualTo(field));
    }
}
