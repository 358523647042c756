package dev.muster.provider.kubernetes.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerAddressTest {
    @ParameterizedTest
    @CsvSource({
        "https://k8s.invalid, https://k8s.invalid:443",
        "k8s.invalid:6443, https://k8s.invalid:6443",
        "HTTPS://k8s.invalid/k8s/clusters/c-1/, https://k8s.invalid:443/k8s/clusters/c-1",
        "http://[::1]:8001, http://[::1]:8001"
    })
    void readsWhatKubeconfigsHave(String written, String meant) {
        assertThat(ServerAddress.parse(written)).hasToString(meant);
    }

    @ParameterizedTest
    @CsvSource({
        ", is missing",
        "ftp://k8s.invalid, does not begin with https://",
        "https://k8s.invalid:99999, no valid host and port",
        "https://me:hunter2@k8s.invalid, has a user",
        "http://k8s.invalid, in the clear"
    })
    void saysWhatIsWrong(String written, String fault) {
        assertThatThrownBy(() -> ServerAddress.parse(written))
                .hasMessageContaining(fault)
                .hasMessageNotContaining("hunter2");
    }
}
