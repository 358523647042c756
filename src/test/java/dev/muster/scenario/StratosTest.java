package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.files.Inputs;
import dev.muster.core.Command;
import dev.muster.format.Documents;
import dev.muster.model.Application;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Manifest;
import dev.muster.model.PartPhase;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StratosTest {
    private static final Key LIBRARY = World.key("library");

    private final World world = new World();

    @Test
    void aFolderStartsInOrderInItsPartitions() {
        partitions();
        apply();

        assertThat(phase()).isEqualTo(PartPhase.ACTIVE);
        assertThat(world.database.events.stream()
                        .filter(event -> event.type() == EventType.INSTANCE_RUNNING)
                        .map(event -> event.data().workload())
                        .distinct())
                .containsExactly("library.loans", "library.search", "library.desk");
        assertThat(world.runningOn("library.loans")).containsExactly("c");
        assertThat(world.runningOn("library.search")).containsExactly("c");
        assertThat(world.runningOn("library.desk")).hasSize(3).containsOnly("a", "h");
    }

    @Test
    void loadBurstsIntoTheNextNetworkPartitionAndComesBack() {
        partitions();
        apply();

        new Apps(world).load(Map.of("library.desk", 50.0), 60);
        assertThat(world.runningOn("library.desk")).containsExactlyInAnyOrder("a", "a", "h", "h", "far");

        new Apps(world).load(Map.of("library.desk", 5.0), 900);
        assertThat(world.runningOn("library.desk")).hasSize(3).containsOnly("a", "h");
    }

    @Test
    void aPartitionKeepsItsMaximumWhenItsNeighbourHasNoCluster() {
        world.cluster("h", "hall: x", "").cluster("far", "county/hall: x", "").cluster("c", "cellar: x", "");
        apply();

        assertThat(world.runningOn("library.desk")).containsExactlyInAnyOrder("h", "h", "far");
    }

    @Test
    void withNoSuchLabelsItRunsAnywhereAndNoPartitionLimitsIt() {
        world.cluster("plain", "");

        assertThat(apply()).anyMatch(warning -> warning.contains("desk is placed anywhere"));
        assertThat(phase()).isEqualTo(PartPhase.ACTIVE);
        assertThat(world.runningOn("library.desk")).containsExactly("plain", "plain", "plain");
    }

    private void partitions() {
        world.cluster("h", "hall: x", "")
                .cluster("a", "annex: x", "")
                .cluster("c", "cellar: x", "")
                .cluster("far", "county/hall: x", "")
                .cluster("other", "");
    }

    /** Gives the controller's warnings. */
    private List<String> apply() {
        Documents read = World.taken(Documents.read(
                Inputs.read(List.of("src/test/resources/stratos/library"), InputStream.nullInputStream())));
        var warnings = new ArrayList<String>();
        for (Manifest manifest : read.manifests())
            warnings.addAll(
                    world.accepted(new Command.Put(manifest.resource(), false)).warnings());
        world.advanceSeconds(5);
        return warnings;
    }

    private PartPhase phase() {
        return world.database
                .find(Application.class, LIBRARY)
                .orElseThrow()
                .status()
                .phase();
    }
}
