package dev.muster.rpc.dial;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.format.SettingsReader;
import dev.muster.model.HostPort;
import dev.muster.model.Settings;
import dev.muster.proto.scheduler.ProbeRequest;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.CloudHttp;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import dev.muster.rpc.scheduling.SchedulingProtocol;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Every address here is on loopback, so a broken guard would reach only this test's own server. */
class DialerTest {
    private static final Settings DENYING = SettingsReader.with("dial.deny=127.0.0.0/8");
    private static final String REFUSAL =
            " is not dialled, because it leads to 127.0.0.0/8, which the setting dial.deny holds.";

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setAddressResolverOptions(new AddressResolverOptions()
                    .setHostsValue(Buffer.buffer("127.0.0.1 here.test\n127.0.0.2 turncoat.test\n"))));
    private final AtomicInteger connections = new AtomicInteger();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final int port = await(vertx.createHttpServer()
                    .connectionHandler(connection -> connections.incrementAndGet())
                    .requestHandler(request -> {
                        asked.add(request.authority().host());
                        request.response()
                                .setStatusCode(302)
                                .putHeader("Location", "/elsewhere")
                                .end();
                    })
                    .listen(0, "127.0.0.1"))
            .actualPort();

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void aDeniedAddressIsSentNothingHoweverItIsNamed() {
        var dialer = new Dialer(vertx, DENYING.dial());
        for (String host : List.of("127.0.0.1", "here.test", "::ffff:7f00:1")) {
            var place = new HostPort(host, port);

            assertThatThrownBy(() -> get(dialer, place)).hasMessage(host + REFUSAL);
            assertThatThrownBy(() -> await(dialer.connect(vertx.createNetClient(), place, 30_000)))
                    .hasMessage(host + REFUSAL);
            assertThatThrownBy(() -> probe(dialer, place)).hasMessage(host + REFUSAL);
        }
        assertThat(connections).hasValue(0);
    }

    @Test
    void toACloudItIsADenialAndNoOutage() {
        var cloud = new CloudHttp(vertx, DENYING, null, false);

        assertThatThrownBy(
                        () -> await(cloud.send(HttpMethod.GET, URI.create("http://here.test:" + port), Map.of(), null)))
                .hasMessage("here.test" + REFUSAL)
                .matches(failure -> CloudFault.is(failure.getCause(), CloudFault.Sort.DENIED));
        assertThat(connections).hasValue(0);
    }

    /** A second look-up would give the denied 127.0.0.2. */
    @Test
    void theAddressThatWasCheckedIsDialledUnderItsNameAndNoRedirectIsFollowed() {
        InetAddress first = InetAddress.getLoopbackAddress();
        var dialer =
                new Dialer(SettingsReader.with("dial.deny=127.0.0.2").dial(), name -> Future.succeededFuture(first));
        var place = new HostPort("turncoat.test", port);

        assertThat(get(dialer, place)).isEqualTo(302);
        assertThatThrownBy(() -> probe(dialer, place)).as("it speaks no gRPC").hasMessageNotContaining("dial.deny");
        assertThat(asked).containsExactly("turncoat.test", "turncoat.test");
        assertThat(await(dialer.connect(vertx.createNetClient(), place, 30_000))
                        .remoteAddress()
                        .hostAddress())
                .isEqualTo("127.0.0.1");
    }

    private int get(Dialer dialer, HostPort place) {
        return await(dialer.guard(vertx.createHttpClient())
                .request(new RequestOptions()
                        .setHost(place.bracketedHost())
                        .setPort(place.port())
                        .setFollowRedirects(true))
                .compose(HttpClientRequest::send)
                .map(HttpClientResponse::statusCode));
    }

    private void probe(Dialer dialer, HostPort place) {
        await(Caller.guarded(vertx, new Peer(place, null), dialer)
                .call(SchedulingProtocol.PROBE, ProbeRequest.getDefaultInstance(), Duration.ofSeconds(30)));
    }
}
