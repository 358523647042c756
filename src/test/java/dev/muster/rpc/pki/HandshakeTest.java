package dev.muster.rpc.pki;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpVersion;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our listener and our client, over loopback. */
class HandshakeTest {
    private static final Vertx VERTX = Vertx.vertx();
    private static final Issuer OURS = Issuer.create();
    private static final Issuer ANOTHER = Issuer.create();
    private static final Duration LIFETIME = Duration.ofDays(90);
    private static final ClientTls PINNED = ClientTls.trusting(Trust.of(OURS.pin()));

    private record Met(SSLSession session, String serverSaw) {
        X509Certificate certificate() throws Exception {
            return (X509Certificate) session.getPeerCertificates()[0];
        }
    }

    @AfterAll
    static void stop() {
        await(VERTX.close());
    }

    @Test
    void aPinnedAuthorityIsBelievedUnderAnyNameAndChaChaIsChosen() {
        Met met = dial(listen(server(OURS, Instant.now())), PINNED);

        assertThat(met.session().getCipherSuite()).isEqualTo("TLS_CHACHA20_POLY1305_SHA256");
        assertThat(met.serverSaw()).isEqualTo("nobody");
    }

    @Test
    void whoeverIsNotAServerOfThatAuthorityIsRefused() throws Exception {
        Identity stranger = server(ANOTHER, Instant.now());
        var borrowed = new Identity(stranger.key(), List.of(stranger.certificate(), OURS.certificate()));

        assertRefused(stranger, "from the authority " + ANOTHER.pin());
        assertRefused(borrowed, "not from an authority of Muster's");
        assertRefused(agent(OURS), "not that of a server");
        assertRefused(server(OURS, Instant.now().minus(LIFETIME).minusSeconds(5)), "expired");
    }

    @Test
    void theServerLearnsWhoSignedTheClientsCertificate() throws Exception {
        int port = listen(server(OURS, Instant.now()));
        Identity agent = agent(ANOTHER);

        assertThat(dial(port, PINNED.showing(() -> agent)).serverSaw()).isEqualTo("host-7/uid " + ANOTHER.pin());
    }

    @Test
    void aListenerRenewsItsCertificateAfterAThirdOfItsLife() throws Exception {
        var now = new AtomicReference<>(Instant.now().minus(Duration.ofDays(31)));
        int port = listen(ServerTls.of(new Renewing(OURS, List.of("localhost"), LIFETIME, now::get)));
        X509Certificate first = dial(port, PINNED).certificate();

        now.set(now.get().plus(Duration.ofDays(29)));
        assertThat(dial(port, PINNED).certificate()).isEqualTo(first);

        now.set(now.get().plus(Duration.ofDays(2)));
        X509Certificate second = dial(port, PINNED).certificate();
        assertThat(second.getNotAfter()).isAfter(first.getNotAfter());
        assertThat(second.getPublicKey()).isNotEqualTo(first.getPublicKey());
    }

    @Test
    void anOperatorsCertificateIsShownToOthersAndMustHaveTheirName(@TempDir Path folder) throws Exception {
        var acme = new Outsider();
        ClientTls trustingAcme =
                ClientTls.trusting(Trust.read(acme.writeAuthority(folder).toString()));
        var theirs = new AtomicReference<>(acme.server("localhost", "RSA"));
        Identity own = server(OURS, Instant.now());
        int port = listen(new ServerTls(theirs::get, () -> own));

        assertThat(dial(port, trustingAcme).certificate())
                .isEqualTo(theirs.get().certificate());
        assertThat(dial(port, PINNED).certificate()).isEqualTo(own.certificate());

        theirs.set(acme.server("elsewhere.test", "EC"));
        assertThatThrownBy(() -> dial(port, trustingAcme)).rootCause().hasMessageContaining("localhost");
    }

    @Test
    void anAuthorityIsTheSameWhenItIsReadOrDerivedAgain() throws Exception {
        assertThat(Issuer.read(OURS.whole().text()).pin()).isEqualTo(OURS.pin());
        assertThat(Issuer.derivedFrom("other").pin())
                .isNotEqualTo(Issuer.derivedFrom("secret").pin());

        dial(
                listen(server(Issuer.derivedFrom("secret"), Instant.now())),
                ClientTls.trusting(Trust.of(Issuer.derivedFrom("secret").pin())));
    }

    @Test
    void aProofTakesTheKeyAndIsGoodForMinutes() throws Exception {
        Identity agent = agent(OURS);
        Instant now = Instant.now();
        String stolen = KeyProof.of(new Identity(agent(OURS).key(), agent.chain()), now);

        assertThat(KeyProof.check(KeyProof.of(agent, now), now).authority()).isEqualTo(OURS.pin());
        assertThatThrownBy(() -> KeyProof.check(stolen, now)).hasMessageContaining("does not have the key");
        assertThatThrownBy(() -> KeyProof.check(KeyProof.of(agent, now), now.plusSeconds(600)))
                .hasMessageContaining("too old");
        for (String damaged :
                List.of("", "a.b.c", "!." + now.getEpochSecond() + ".!", "." + now.getEpochSecond() + "."))
            assertThatThrownBy(() -> KeyProof.check(KeyProof.PREFIX + damaged, now))
                    .hasMessageContaining("damaged");
    }

    @Test
    void whatIsNoRequestAndNoAuthoritySaysSo(@TempDir Path folder) {
        for (String damaged :
                List.of("", "hello", OURS.pem(), SigningRequest.create().pem().substring(0, 200)))
            assertThatThrownBy(() -> SigningRequest.keyIn(damaged)).hasMessageContaining("not PKCS #10");
        assertThatThrownBy(() -> Trust.read("sha256:12")).hasMessageContaining("64 hexadecimal digits");
        assertThatThrownBy(() -> Trust.read(folder.resolve("absent").toString()))
                .hasMessageContaining("no such file");
    }

    private static void assertRefused(Identity shown, String why) {
        assertThatThrownBy(() -> dial(listen(shown), PINNED)).rootCause().hasMessageContaining(why);
    }

    private static Identity server(Issuer issuer, Instant at) {
        return issuer.server(List.of("elsewhere.test"), at, LIFETIME);
    }

    private static Identity agent(Issuer issuer) throws Exception {
        SigningRequest request = SigningRequest.create();
        return new Identity(
                request.key(),
                issuer.client("host-7/uid", SigningRequest.keyIn(request.pem()), Instant.now(), LIFETIME));
    }

    private static int listen(Identity shown) {
        return listen(ServerTls.of(() -> shown));
    }

    private static int listen(ServerTls tls) {
        var options = new HttpServerOptions();
        tls.secureGrpc(options);
        return await(VERTX.createHttpServer(options)
                        .requestHandler(request -> {
                            try {
                                request.response()
                                        .end(Shown.in(request.sslSession())
                                                .map(shown -> shown.name() + " " + shown.authority())
                                                .orElse("nobody"));
                            } catch (CertificateException refused) {
                                request.response().end(refused.getMessage());
                            }
                        })
                        .listen(0, "127.0.0.1"))
                .actualPort();
    }

    private static Met dial(int port, ClientTls tls) {
        HttpClient client = VERTX.createHttpClient(tls.options().setProtocolVersion(HttpVersion.HTTP_2));
        return await(client.request(HttpMethod.GET, port, "localhost", "/")
                .compose(request -> request.send()
                        .compose(response -> response.body())
                        .map(body -> new Met(request.connection().sslSession(), body.toString())))
                .eventually(client::close));
    }
}
