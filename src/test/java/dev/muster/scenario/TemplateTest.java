package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TemplateTest {
    private final World world = World.withClusters("east");

    @Test
    void aTemplateStartsWithNoReplicasAndKeepsThoseAskedForSince() {
        Resource plain = World.document(Kind.WORKLOAD, "cache", "", "run: {process: {command: [serve]}}");
        var annotated = new Metadata("cache", "default", Map.of(), Map.of(Workload.TEMPLATE, "true"), "", 0, 0, null);
        var put = new Command.Put(plain.withMetadata(annotated), false);

        world.accepted(put);
        assertThat(world.settle().instances("cache")).isEmpty();

        world.accepted(new Command.Scale(World.key("cache"), 2));
        assertThat(world.accepted(put).effect()).isEqualTo(Reply.Effect.UNCHANGED);
        assertThat(world.settle().instances("cache")).hasSize(2);
    }
}
