package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class EndpointTest {
    private final World world = new World("dispatchers.count=2")
            .cluster("east", "sharedWith: ['*'], hostAccess: ['*']")
            .cluster("west", "");

    @Test
    void aMapHasItsClustersEndpointsAndThePublicOnesOfItsNamespaces() {
        world.workload("inner", on("east", "cluster"))
                .workload("outer", on("east", "public"))
                .workload("closed", on("east", "none"))
                .workload("shop/other", on("east", "public"));

        assertThat(world.mapOf("east", "default", "shop")).containsExactly("inner@east", "other@east", "outer@east");
        assertThat(world.mapOf("west", "default")).containsExactly("outer@east");
        assertThat(world.restartAfter(Duration.ZERO).mapOf("west", "default")).containsExactly("outer@east");
        assertThat(world.link(Remote.Link.CUT, "east").advanceSeconds(20).mapOf("west", "default"))
                .isEmpty();
    }

    @Test
    void anEndpointIsWithdrawnAndOnlyAfterTheDelayIsItsInstanceStopped() {
        world.workload("web", on("east", "public").replace("ports:", "stop: {delay: 20s}, ports:"));
        world.accepted(new Command.Scale(World.key("web"), 0));

        assertThat(world.mapOf("east", "default")).isEmpty();
        assertThat(world.advanceSeconds(19).runningOn("web")).containsExactly("east");
        assertThat(world.advanceSeconds(1).runningOn("web")).isEmpty();
    }

    private static String on(String cluster, String expose) {
        return "run: {process: {command: [serve]}, ports: [{name: http, expose: %s}]}, placement: {where: {cluster: [%s]}}"
                .formatted(expose, cluster);
    }
}
