package dev.muster.provider.proxy;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.proto.site.SiteListing;
import dev.muster.provider.Authority;
import dev.muster.rpc.pki.Certificates;
import dev.muster.rpc.pki.PeerCheck;
import dev.muster.rpc.site.SiteProtocol;
import dev.muster.server.TestKeys;
import dev.muster.testing.Loopback;
import dev.muster.testing.Profiles;
import io.vertx.core.Promise;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whom Muster talks to, what it shows them, and how long it keeps the connection. */
@Tag("backends")
class TrustTest {
    private static final String PINNED = TestKeys.first().certificate();
    private static final String OTHER = TestKeys.second().certificate();

    private Dialling muster = new Dialling(ScriptedSite.TOKEN);
    private ScriptedSite site = new ScriptedSite(muster.vertx, TestKeys.first());

    @AfterEach
    void close() {
        muster.close();
    }

    @Test
    void aSiteWithAnotherCertificateIsKeptOutAndIsSentNothing() throws CertificateException {
        Dialling.Link link = muster.link(site.address, OTHER);

        assertThat(unwatchable(link))
                .contains("does not match", "spec.proxy.certificate")
                .contains("shown: " + Certificates.fingerprint(read(PINNED)))
                .contains("On record: " + Certificates.fingerprint(read(OTHER)));
        assertThatThrownBy(() -> link.call(cluster -> cluster.list(new Authority("one", 1))))
                .hasMessageContaining("does not match");
        assertThat(site.requests).isEmpty();
    }

    @Test
    void aSiteThatMayNotBeDialledIsKeptOutAndIsSentNothing() {
        Dialling.Link link = muster.link(Loopback.inDisguise(site.address.port()), PINNED);

        assertThat(unwatchable(link)).isEqualTo(Loopback.REFUSAL);
        assertThatThrownBy(() -> link.call(cluster -> cluster.list(new Authority("one", 1))))
                .hasMessage(Loopback.REFUSAL);
        assertThat(site.requests).isEmpty();
    }

    @Test
    void aConnectionThatAnEarlierProfileTrustedIsNotUsedForALaterOne() {
        assertThat(muster.link(site.address, PINNED).poll()).isInstanceOf(Probe.Healthy.class);

        assertThat(unwatchable(muster.link(site.address, OTHER))).contains("does not match");
        assertThat(site.requests).hasSize(1);
    }

    @Test
    void everyCertificateOnRecordIsAccepted() {
        String both = "# The old one\r\n" + PINNED.replace("\n", "\r\n") + "# The new one\n" + OTHER.replace('\n', ' ');
        var renewed = new ScriptedSite(muster.vertx, TestKeys.second());

        assertThat(muster.link(site.address, both).poll()).isInstanceOf(Probe.Healthy.class);
        assertThat(muster.link(renewed.address, both).poll()).isInstanceOf(Probe.Healthy.class);
    }

    @Test
    void onlyTheSitesOwnCertificateCountsAndNotTheRestOfItsChain() throws CertificateException {
        var pins = new PeerCheck(
                new Pins(new Route(Profiles.ref("edge"), site.address, PINNED, new Confidential("token"))));

        pins.checkServerTrusted(new X509Certificate[] {read(PINNED), read(OTHER)}, "EC");
        assertThatThrownBy(() -> pins.checkServerTrusted(new X509Certificate[] {read(OTHER), read(PINNED)}, "EC"))
                .hasMessageContaining("does not match");
    }

    @Test
    void aMismatchedSiteThatDiesIsAMissLikeAnyOther() {
        Dialling.Link link = muster.link(site.address, OTHER);
        unwatchable(link);

        site.close();

        assertThatThrownBy(link::poll).hasMessageContaining("refused");
    }

    @Test
    void aRefusedTokenSaysWhereToPutTheRightOneWhichTheSameLinkThenUses() {
        muster.useToken("stale-token");
        Dialling.Link link = muster.link(site.address, PINNED);
        assertThat(unwatchable(link))
                .contains("refused the token", "spec.proxy.token of ProviderConfig edge-token")
                .doesNotContain("stale-token");

        muster.useToken(ScriptedSite.TOKEN);

        assertThat(link.poll()).isInstanceOf(Probe.Healthy.class);
    }

    @Test
    void whatIsMissingOrWrongInTheSpecIsNamedAndNothingIsDialled() {
        assertThat(unwatchable(null, PINNED, "c")).contains("no spec.address");
        assertThat(unwatchable("https://" + site.address, PINNED, "c")).contains("must be the site's HOST:PORT");
        assertThat(unwatchable("127.0.0.1", PINNED, "c")).contains("must be the site's HOST:PORT");
        assertThat(unwatchable(site.address, null, "c")).contains("no spec.proxy.certificate");
        assertThat(unwatchable(site.address, PINNED + OTHER.replace("MII", "AAA"), "c"))
                .contains("certificate 2 in it is damaged");
        assertThat(unwatchable(site.address, PINNED, null)).contains("no spec.providerConfig");
        muster.useToken(null);
        assertThat(unwatchable(site.address, PINNED, "c")).contains("ProviderConfig c has no spec.proxy.token");
        assertThat(site.connectionsMade).hasValue(0);
    }

    @Test
    void aControllerThatHangsDoesNotCountAgainstTheSite() {
        redial(Duration.ofSeconds(1), Duration.ofMinutes(1));
        Dialling.Link link = muster.link(site.address, PINNED);
        eventually(() -> assertThat(link.poll()).isInstanceOf(Probe.Healthy.class));

        muster.answerLookUpsWith(Promise.<Outcome<Credentials>>promise().future());

        eventually(() -> assertThat(link.poll()).isInstanceOf(Probe.Healthy.class));
        assertThat(unwatchable(muster.link(site.address, PINNED))).contains("cannot be looked up yet");
    }

    @Test
    void theLinksToAClusterShareOneConnectionWhichEndsWithItsRegistration() {
        Dialling.Link collector = muster.link(site.address, PINNED);
        collector.poll();
        muster.link(site.address, PINNED).poll();
        assertThat(site.connectionsMade).hasValue(1);

        collector.forget();

        eventually(() -> assertThat(site.connectionsOpen).hasValue(0));
    }

    @Test
    void aConnectionThatIsNoLongerUsedIsClosed() {
        redial(Duration.ofMillis(300), Duration.ofMillis(300));
        eventually(() -> assertThat(muster.link(site.address, PINNED).poll()).isInstanceOf(Probe.Healthy.class));

        eventually(() -> assertThat(site.connectionsOpen).hasValue(0));
    }

    @Test
    void aConnectionThatFallsSilentIsReplaced() {
        redial(Duration.ofMillis(300), Duration.ofHours(1));
        Dialling.Link link = muster.link(site.address, PINNED);
        eventually(() -> assertThat(link.poll()).isInstanceOf(Probe.Healthy.class));
        int before = site.connectionsMade.get();
        site.answer(SiteProtocol.LIST, request -> Promise.<SiteListing>promise().future());

        assertThatThrownBy(() -> link.call(cluster -> cluster.list(new Authority("one", 1))))
                .hasMessageContaining(site.address.toString());

        eventually(() -> assertThat(link.poll()).isInstanceOf(Probe.Healthy.class));
        assertThat(site.connectionsMade).hasValueGreaterThan(before);
        eventually(() -> assertThat(site.connectionsOpen).hasValue(1));
    }

    private void redial(Duration timeout, Duration idle) {
        muster.close();
        muster = new Dialling(ScriptedSite.TOKEN, timeout, idle);
        site = new ScriptedSite(muster.vertx, TestKeys.first());
    }

    private String unwatchable(Object address, String certificate, String config) {
        return unwatchable(muster.link(Dialling.profile(address, certificate, config)));
    }

    private static String unwatchable(Dialling.Link link) {
        Probe probe = link.poll();
        assertThat(probe).isInstanceOf(Probe.Unwatchable.class);
        return ((Probe.Unwatchable) probe).reason();
    }

    private static X509Certificate read(String pem) throws CertificateException {
        return (X509Certificate) Certificates.read(pem).get(0);
    }
}
