package dev.muster.provider;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.Envelope;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Settings;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * What every provider promises. One that Muster calls extends {@link CalledProviderContract} instead. The tests of a
 * class share one Vert.x and one cluster.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ProviderContract {
    protected final Vertx vertx = Envelope.install(Vertx.vertx());
    private final Context loop = vertx.getOrCreateContext();
    private Provider provider;
    private ClusterLink link;

    /** The provider's name is taken from here. */
    protected abstract Profile profile();

    /** Called once, before the provider starts. */
    protected abstract Settings settings() throws Exception;

    /** Brings up what the link will reach. The provider has started by now. */
    protected void startCluster(Settings settings) throws Exception {}

    /** Ends what outlives Vert.x, such as processes. */
    protected void stopCluster() throws Exception {}

    @BeforeAll
    final void connect() throws Exception {
        Settings settings = settings();
        provider = Providers.installed().find(profile().provider()).orElseThrow();
        onLoop(() -> provider.start(vertx, settings).mapEmpty());
        startCluster(settings);
        link = onLoop(() -> Future.succeededFuture(provider.link(vertx, settings, profile())));
        eventually(() -> assertThat(call(ClusterLink::poll)).isInstanceOf(Probe.Healthy.class));
    }

    @AfterAll
    final void disconnect() throws Exception {
        try {
            stopCluster();
        } finally {
            await(vertx.close());
        }
    }

    protected final Provider provider() {
        return provider;
    }

    /** Makes a call from the link's event loop, and waits for its answer. */
    protected final <T> T call(Function<ClusterLink, Future<T>> call) {
        return onLoop(() -> call.apply(link));
    }

    protected final <T> T onLoop(Supplier<Future<T>> step) {
        Promise<T> result = Promise.promise();
        loop.runOnContext(
                now -> Future.succeededFuture().compose(ready -> step.get()).onComplete(result));
        return await(result.future());
    }

    protected final Room room() {
        return ((Probe.Healthy) call(ClusterLink::poll)).room();
    }

    @Test
    void aHealthyClusterSaysWhatItCanRun() {
        assertThat(room().runs()).isNotEmpty().doesNotHaveDuplicates();
    }

    @Test
    void othersUseNoMoreThanThereIs() {
        Room room = room();
        assertThat(room.total().covers(room.usedByOthers())).isTrue();
    }

    @Test
    void nodesComeInOrderAndTheClusterHasAllThatTheyHave() {
        Room room = room();
        assertThat(room.nodes().stream().map(Room.Node::name).toList())
                .isSorted()
                .doesNotHaveDuplicates();
        Resources sum = room.nodes().stream()
                .filter(Room.Node::ready)
                .map(Room.Node::total)
                .reduce(Resources.NONE, Resources::plus);
        assertThat(room.total().covers(sum)).isTrue();
    }

    @Test
    void theLogsOfAnUnknownInstanceAreRefusedWithAReason() {
        Outcome<String> logs = call(cluster -> cluster.logs(Samples.berth("never-started", null), 10));
        assertThat(logs).isInstanceOfSatisfying(Outcome.Refused.class, refused -> {
            assertThat(refused.problem().code()).isEqualTo(ErrorCode.NOT_FOUND);
            assertThat(refused.problem().detail()).isNotBlank();
            assertThat(refused.problem().remedy()).isNotBlank();
        });
    }
}
