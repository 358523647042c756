package dev.muster.service.grpc;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.Envelope;
import dev.muster.bus.Gate;
import dev.muster.format.SettingsReader;
import dev.muster.rpc.Caller;
import dev.muster.testing.RawGrpc;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("backends")
class GrpcLimitsTest {
    private static final String TOKEN = "secret";
    private static final String OK = "0";
    private static final String EXHAUSTED = "8";
    private static final Buffer EMPTY = RawGrpc.frame(new byte[0]);

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    /** Vert.x closes a client that nothing refers to. */
    private final List<RawGrpc> clients = new ArrayList<>();

    private int port;

    @AfterEach
    void stop() {
        await(vertx.close());
    }

    @Test
    void aMessageIsBoundedAsItWillBeInMemory() throws IOException {
        start();
        RawGrpc member = client(TOKEN);

        assertThat(await(member.call(RawGrpc.HEALTH, RawGrpc.packed(new byte[] {10, 1, 'x'}))))
                .contains("no service", "x");
        assertThat(await(member.call(RawGrpc.HEALTH, RawGrpc.packed(new byte[100 << 20]))))
                .startsWith(EXHAUSTED)
                .contains("16Mi");
        assertThat(await(member.call(RawGrpc.PROFILES, RawGrpc.emptyItems(Limits.FIELDS + 1))))
                .startsWith(EXHAUSTED)
                .contains("500000 fields");
        assertThat(await(client(null).call(RawGrpc.HEALTH, RawGrpc.frame(new byte[(1 << 20) + 1]))))
                .startsWith(EXHAUSTED)
                .contains("1Mi without a token");
        assertThat(await(member.call(RawGrpc.HEALTH, EMPTY))).startsWith(OK);
    }

    @Test
    void halfSentMessagesTakeOnlyTheirSendersShareUntilItLeaves() {
        start();
        RawGrpc hoarder = client(TOKEN);
        for (int i = 0; i < 2; i++)
            await(await(hoarder.open(RawGrpc.HEALTH)).write(RawGrpc.prefix(Caller.MAX_MESSAGE_BYTES)));
        Buffer small = RawGrpc.frame(new byte[] {10, 0});

        assertThat(await(hoarder.call(RawGrpc.HEALTH, small)))
                .startsWith(EXHAUSTED)
                .contains("large messages");
        assertThat(await(client(null).call(RawGrpc.HEALTH, small))).startsWith(OK);

        hoarder.hangUp();
        RawGrpc again = client(TOKEN);
        eventually(() -> assertThat(await(again.call(RawGrpc.HEALTH, small))).startsWith(OK));
    }

    @Test
    void callsWithoutATokenAreBoundedApartAndGivenBackHoweverTheyEnd() {
        start();
        RawGrpc stranger = client(null);
        for (int i = 0; i < Limits.CALLS_OF_ADDRESS + 10; i++)
            assertThat(await(stranger.call(RawGrpc.HEALTH, EMPTY))).startsWith(OK);
        var open = new ArrayList<HttpClientRequest>();
        for (int i = 0; i < Limits.CALLS_OF_ADDRESS; i++) open.add(await(stranger.open(RawGrpc.HEALTH)));
        RawGrpc neighbour = client(null);

        eventually(() -> assertThat(await(neighbour.call(RawGrpc.HEALTH, EMPTY)))
                .startsWith(EXHAUSTED)
                .contains("This address has 1024"));
        assertThat(await(client(TOKEN).call(RawGrpc.HEALTH, EMPTY))).startsWith(OK);

        open.get(0).reset();
        eventually(
                () -> assertThat(await(neighbour.call(RawGrpc.HEALTH, EMPTY))).startsWith(OK));
    }

    @Test
    void aTokenIsHeldToItsRate() {
        start("limits.requestsPerSecond=1");
        RawGrpc member = client(TOKEN);

        eventually(() -> assertThat(await(member.call(RawGrpc.HEALTH, EMPTY)))
                .startsWith(EXHAUSTED)
                .contains("a second"));
        assertThat(await(client(null).call(RawGrpc.HEALTH, EMPTY))).startsWith(OK);
    }

    @Test
    void idleStrangersAreDroppedButNotACallThatIsSilent() throws IOException {
        start("limits.anonymousTimeout=2s");
        HttpClientRequest silent = await(client(TOKEN).open(RawGrpc.HEALTH));
        Promise<Void> dropped = Promise.promise();
        HttpClientRequest once = await(client(null).open(RawGrpc.HEALTH));
        once.connection().closeHandler(dropped::complete);
        once.end(EMPTY);

        try (var mute = new Socket(InetAddress.getLoopbackAddress(), port)) {
            mute.setSoTimeout(60_000);
            assertThat(mute.getInputStream().read()).isEqualTo(-1);
        }
        await(dropped.future());
        assertThat(await(RawGrpc.finish(silent, EMPTY))).startsWith(OK);
    }

    private void start(String... settings) {
        String[] all = Stream.concat(Stream.of("grpc.address=127.0.0.1:0"), Stream.of(settings))
                .toArray(String[]::new);
        var server = new GrpcVerticle(SettingsReader.with(all), new Gate(TOKEN), List.of());
        await(vertx.deployVerticle(server));
        port = server.port();
    }

    private RawGrpc client(String token) {
        var client = new RawGrpc(vertx, port, token);
        clients.add(client);
        return client;
    }
}
