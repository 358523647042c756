package dev.muster.provider.cloud.kubeadm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.HostPort;
import dev.muster.provider.cloud.BootedMaster;
import dev.muster.provider.cloud.UserData;
import dev.muster.provider.cloud.kubeadm.Samples.Role;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class BootedMasterTest {
    @TempDir
    Path folder;

    @Test
    void theFoundersUserDataGiveAnApiServerThatTakesTheClustersCredentials() throws IOException {
        int port = Samples.freePort();
        UserData founder = Samples.userData(Role.FOUNDER, new HostPort("127.0.0.1", port));
        try (var master = BootedMaster.from(founder.text(), port, folder)) {
            master.register("edge-worker");

            assertThat(master.nodes()).containsExactly("edge-worker");
            assertThat(folder.resolve("etc/muster/pki/ca.crt"))
                    .hasContent(Samples.KEYS.kubernetes().certificateAuthority());
            assertThat(folder.resolve("etc/muster/pki/tokens.csv"))
                    .content()
                    .startsWith(Samples.KEYS.kubernetes().token().text() + ",");
        }
    }

    @Test
    void soDoThoseOfAMasterThatJoins() throws IOException {
        int port = Samples.freePort();
        try (var master = BootedMaster.from(
                Samples.userData(Role.MASTER, new HostPort("127.0.0.1", port)).text(), port, folder)) {
            assertThat(master.nodes()).isEmpty();
        }
    }
}
