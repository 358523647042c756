package dev.muster.provider.kubernetes.objects;

import static dev.muster.provider.kubernetes.objects.Fixtures.json;
import static dev.muster.provider.kubernetes.objects.Fixtures.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.model.Bytes;
import dev.muster.model.Feature;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoomsTest {
    private static final String FOUR_CORES = "cpu: '4', memory: '8Gi'";
    private static final Node A = node("a", "True", "", FOUR_CORES);
    private static final Node B = node("b", "True", "", FOUR_CORES);

    @ParameterizedTest
    @CsvSource({
        "cpu, 2, 2000",
        "cpu, 0.5, 500",
        "cpu, 3920m, 3920",
        "cpu, 1500001n, 2",
        "cpu, 250u, 1",
        "cpu, 1k, 1000000",
        "memory, 16318412Ki, 16710053888",
        "memory, 1.5Gi, 1610612736",
        "memory, 129e6, 129000000",
        "memory, 1G, 1000000000",
        "memory, 1288490188800m, 1288490189",
        "memory, 8E, 281474976710656",
        "memory, lots, 0"
    })
    void readsQuantities(String counter, String quantity, long amount) {
        assertThat(Amounts.amount(counter, quantity)).isEqualTo(amount);
    }

    @Test
    void onlyReadySchedulableNodesHaveRoom() {
        Room room = room(
                List.of(
                        node("soft", "True", "taints: [{effect: 'PreferNoSchedule'}]", FOUR_CORES),
                        node("cordoned", "True", "unschedulable: true", FOUR_CORES),
                        node("master", "True", "taints: [{effect: 'NoSchedule'}]", FOUR_CORES),
                        node("evicting", "True", "taints: [{effect: 'NoExecute'}]", FOUR_CORES),
                        node("silent", "Unknown", "", FOUR_CORES),
                        A),
                List.of());

        assertThat(room.total()).isEqualTo(Resources.of(8000, 16 * Bytes.GIB));
        assertThat(room.nodes())
                .filteredOn(Room.Node::ready)
                .extracting(Room.Node::name)
                .containsExactly("a", "soft");
        assertThat(room.runs()).containsExactly(RunKind.CONTAINER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            containers: [@100m, @200m, {}]                                        | 300
            containers: [@100m], initContainers: [@700m, @400m]                   | 700
            containers: [@100m], initContainers: [sidecar@50m, @700m, sidecar@9m] | 750
            containers: [@900m], initContainers: [sidecar@50m, @700m]             | 950
            containers: [@100m], overhead: {cpu: '25m'}                           | 125
            containers: [@100m], resources: {requests: {cpu: '2'}}                | 2000
            containers: [@9000m]                                                  | 4000
            """)
    void anothersPodTakesWhatTheSchedulerReservesForIt(String spec, long millis) {
        String containers = spec.replaceAll("(sidecar)?@([0-9]+m)", "{$1resources: {requests: {cpu: '$2'}}}")
                .replace("sidecar", "restartPolicy: 'Always', ");
        Room room = room(
                List.of(A, B),
                List.of(),
                json("{spec: {nodeName: 'a', " + containers + "}}"),
                json("{spec: {" + containers + "}}"));

        assertThat(room.usedByOthers().get("cpu")).isEqualTo(millis);
        assertThat(othersOnEach(room)).containsExactly(millis, 0L);
    }

    @Test
    void devicesAreCountedAndANodeWithoutOneHasNone() {
        Node gpus =
                node("gpus", "True", "", "'nvidia.com/gpu': '4', 'ephemeral-storage': '10Gi', 'hugepages-2Mi': '1Gi'");
        Room room = room(
                List.of(A, gpus),
                List.of(),
                json("{spec: {nodeName: 'gpus', containers: [{resources: {requests: {'nvidia.com/gpu': '1'}}}]}}"));

        assertThat(room.total().minus(room.usedByOthers()).asMap())
                .isEqualTo(Map.of(
                        "cpu", 4000L, "memory", 8 * Bytes.GIB, "device/gpu", 3L, "storage/disk", 10 * Bytes.GIB));
        assertThat(room.nodes().get(0).total().asMap()).containsEntry("device/gpu", 0L);
    }

    @Test
    void aNodeThatIsFullOfOthersPodsHasNoRoom() {
        Room room = room(
                List.of(node("small", "True", "", FOUR_CORES + ", pods: '1'")),
                List.of(),
                json("{spec: {nodeName: 'small'}}"));
        assertThat(room.usedByOthers()).isEqualTo(room.total());
    }

    @Test
    void ourOwnPodIsNoPartOfTheRoomButItsSidecarIs() {
        JsonNode set = Fixtures.set("a");
        ObjectNode pod = Fixtures.podOf(set, "a", "");
        assertThat(room(List.of(A, B), List.of(set), pod)).isEqualTo(room(List.of(A, B), List.of()));

        pod.withArray("/spec/containers").add(json("{resources: {requests: {cpu: '100m'}}}"));
        assertThat(othersOnEach(room(List.of(A, B), List.of(set), pod))).containsExactly(100L, 0L);
    }

    @Test
    void aPodThatMovedFillsItsNewNodeAndItsOldOneIsNotLost() {
        JsonNode set = Fixtures.set("a");
        Room room = room(List.of(node("a", "False", "", FOUR_CORES), B), List.of(set), Fixtures.podOf(set, "b", ""));

        assertThat(room.nodes().get(0)).isEqualTo(new Room.Node("a", true, Resources.of(0, 0), Resources.NONE));
        assertThat(othersOnEach(room)).containsExactly(0L, 1000L);
        assertThat(room.usedByOthers()).isEqualTo(Resources.NONE);
    }

    @Test
    void thePodOfAnotherRegistrationIsAnothers() {
        JsonNode set = Fixtures.set("a");
        var snapshot = new Snapshot(
                "muster",
                List.of(A),
                List.of(Pod.of(Fixtures.podOf(set, "a", ""))),
                List.of(ReplicaSet.of(set)),
                List.of(),
                List.of());
        assertThat(Rooms.of(snapshot, "other-uid", "identity", Feature.ALL)
                        .usedByOthers()
                        .get("cpu"))
                .isEqualTo(1000);
    }

    private static Room room(List<Node> nodes, List<JsonNode> sets, JsonNode... pods) {
        return Rooms.of(
                new Snapshot(
                        "muster",
                        nodes,
                        Stream.of(pods).map(Pod::of).toList(),
                        sets.stream().map(ReplicaSet::of).toList(),
                        List.of(),
                        List.of()),
                "kube-uid",
                "identity",
                Feature.ALL);
    }

    private static List<Long> othersOnEach(Room room) {
        return room.nodes().stream().map(node -> node.usedByOthers().get("cpu")).toList();
    }
}
