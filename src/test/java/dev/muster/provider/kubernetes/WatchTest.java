package dev.muster.provider.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Berth;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Muster shows while the network to a real API server fails. */
@Tag("backends")
class WatchTest {
    @AutoClose
    private final LinkBench bench = new LinkBench();

    private Wire wire;
    private Berth web;

    @BeforeEach
    void runOneInstance() {
        wire = new Wire(bench.vertx, bench.plane.url());
        bench.register(wire.url(), null);
        web = bench.running("node-1");
    }

    @AfterEach
    void mend() {
        wire.mend();
    }

    @Test
    void aChangeDuringADroppedConnectionIsSeen() {
        wire.hold();
        turnUnready();
        wire.mend();
        bench.awaitSighting(web, seen -> !seen.ready());
    }

    @Test
    void aWatchFromAVersionThatIsGoneStartsOver() {
        String before = bench.plane
                .get(ControlPlane.PODS)
                .at("/metadata/resourceVersion")
                .asText();
        wire.hold();
        turnUnready();
        bench.plane.token();
        bench.plane.token();
        bench.plane.compact();
        JsonNode event = bench.plane.get("/api/v1/pods?watch=true&timeoutSeconds=5&resourceVersion=" + before);
        assertThat(event.at("/object/code").asInt()).as("%s", event).isEqualTo(410);

        wire.mend();
        bench.awaitSighting(web, seen -> !seen.ready());
    }

    @Test
    void withoutAConnectionThereIsAnErrorAndThenThePresentState() {
        wire.cut();
        assertThatThrownBy(bench::listed).hasMessageContaining("cannot be reached");
        assertThatThrownBy(bench::room).hasMessageContaining("cannot be reached");
        turnUnready();

        wire.mend();
        assertThat(bench.listed()).singleElement().matches(seen -> !seen.ready());
    }

    private void turnUnready() {
        String pod = bench.plane.pods(web.uid()).get(0).at("/metadata/name").asText();
        bench.plane
                .call(
                        "PATCH",
                        ControlPlane.PODS + "/" + pod + "/status",
                        "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"False\"}]}}")
                .ok();
    }
}
