package dev.muster.rpc.dial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.format.SettingsReader;
import dev.muster.model.DenyList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the pure check sees these addresses. Never hand one of them to anything that can dial. */
class DenyListTest {
    private final DenyList standard = new DenyList(SettingsReader.with().dial().deny());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "169.254.169.254",
                "169.254.0.0",
                "169.254.255.255",
                "169.254.169.254.",
                "2852039166",
                "0xA9FEA9FE",
                "0xa9.0xfe.0xa9.0xfe",
                "0251.0376.0251.0376",
                "169.254.43518",
                "169.16689662",
                "::ffff:169.254.169.254",
                "[::FFFF:a9fe:a9fe]",
                "0:0:0:0:0:ffff:a9fe:a9fe",
                "::169.254.169.254",
                "::ffff:0:a9fe:a9fe",
                "64:ff9b::169.254.169.254",
                "64:ff9b:1::a9fe:a9fe",
                "64:ff9b:1:a9fe:a9:fe00::",
                "64:ff9b:1:a9:fe:a9fe::",
                "64:ff9b:1:0:a9:fea9:fe00:0",
                "2002:a9fe:a9fe::1"
            })
    void everySpellingOfALinkLocalAddressIsDenied(String host) {
        assertThat(standard.match(host)).contains("169.254.0.0/16");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fe80::1",
                "[fe80::1%eth0]",
                "febf:ffff::",
                "fd00:ec2::254",
                "fd20:ce::254",
                "fd00:c1::a9fe:a9fe",
                "100.100.100.200",
                "168.63.129.16",
                "192.0.0.192",
                "64:ff9b::6464:64c8"
            })
    void soAreTheOtherMetadataAddresses(String host) {
        assertThat(standard.match(host)).isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "169.253.255.255", "169.255.0.0", "127.0.0.1", "::1", "10.0.0.1", "100.100.100.201", "fec0::1",
                "2001:db8::a9fe:a9fe", "64:ff9b::a00:1", "example.com", "169.254.example.com", "", "1.2.3.4.5", ":::"
            })
    void neighboursAndNamesAreNot(String host) {
        assertThat(standard.match(host)).isEmpty();
    }

    @Test
    void theUnspecifiedAddressCountsAsLoopback() {
        var list = new DenyList(List.of("127.0.0.0/8"));

        assertThat(List.of("0.0.0.0", "0", "::", "127.1"))
                .allSatisfy(host -> assertThat(list.match(host)).contains("127.0.0.0/8"));
        assertThat(new DenyList(List.of("0.0.0.0/0")).match("2001:db8::1")).isEmpty();
    }

    @Test
    void theSettingReplacesTheListAndNamesABadRange() {
        assertThat(SettingsReader.with("dial.deny=10.0.0.0/8, fc00::/7").dial().deny())
                .containsExactly("10.0.0.0/8", "fc00::/7");
        assertThat(SettingsReader.with("dial.deny=[]").dial().deny()).isEmpty();
        for (String bad : List.of("10/8", "010.0.0.0/8", "10.0.0.256", "10.0.0.0/33", "example.com", "1::2::3"))
            assertThatThrownBy(() -> SettingsReader.with("dial.deny=::1," + bad))
                    .hasMessageContaining("dial.deny[1]");
    }
}
