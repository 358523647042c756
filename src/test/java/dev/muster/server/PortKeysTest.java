package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.format.SettingsReader;
import dev.muster.model.HostPort;
import dev.muster.rpc.pki.Identity;
import dev.muster.rpc.pki.Outsider;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortKeysTest {
    @Test
    void onlyLoopbackIsPlainUnlessTheOperatorSaysOtherwise() {
        assertThat(hasTls("127.0.0.1:1")).isFalse();
        assertThat(hasTls("[::1]:1")).isFalse();
        assertThat(hasTls("0.0.0.0:1")).isTrue();
        assertThat(hasTls("[::]:1")).isTrue();
        assertThat(hasTls("192.0.2.1:1")).isTrue();
        assertThat(hasTls("0.0.0.0:1", "tls.mode=never")).isFalse();
        assertThat(hasTls("127.0.0.1:1", "tls.mode=always")).isTrue();
        assertThat(hasTls("127.0.0.1:1", "tls.certificate=a", "tls.key=b")).isTrue();
    }

    @Test
    void theCertificateHasEveryNameThatTheSettingsGive() {
        var settings = SettingsReader.with(
                "tls.names=a.test, 192.0.2.7", "http.address=192.0.2.1:1", "metadata.url=https://lb.test:8443/x");

        assertThat(Exposure.names(settings))
                .contains("localhost", "127.0.0.1", "a.test", "192.0.2.7", "192.0.2.1", "lb.test");
        assertThatThrownBy(() -> SettingsReader.with("tls.names=a.test:80")).hasMessageContaining("without ports");
        assertThatThrownBy(() -> SettingsReader.with("tls.key=k")).hasMessageContaining("needs tls.certificate");
    }

    @Test
    void filesThatAreHalfReplacedLeaveTheEarlierPairInUse(@TempDir Path folder) throws Exception {
        var acme = new Outsider();
        Identity first = acme.server("localhost", "EC");
        Identity second = acme.server("localhost", "EC");
        Outsider.writeCertificate(first, folder);
        Outsider.writeKey(first, folder);
        var files = new CertificateFiles(folder.resolve("tls.crt"), folder.resolve("tls.key"), "tls");

        Outsider.writeCertificate(second, folder);
        assertThat(files.look()).isFalse();
        Files.delete(folder.resolve("tls.key"));
        assertThat(files.look()).isFalse();
        assertThat(files.get().chain()).isEqualTo(first.chain());

        Outsider.writeKey(second, folder);
        assertThat(files.look()).isTrue();
        assertThat(files.get().chain()).isEqualTo(second.chain());
    }

    private static boolean hasTls(String address, String... settings) {
        return Exposure.hasTls(SettingsReader.with(settings).tls(), HostPort.parse(address));
    }
}
