package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.format.SettingsReader;
import dev.muster.model.Member;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Nothing here listens or dials. */
class EnrolmentTest {
    @Test
    void aMemberBeyondLoopbackMustBeToldThatItsNetworkIsPrivate() {
        assertThatThrownBy(() -> enrol("192.0.2.1:5701", false))
                .isInstanceOf(StartFailure.class)
                .hasMessageContaining("192.0.2.1:5701 is not on loopback")
                .hasMessageContaining("members.privateNetwork=true");
        assertThat(enrol("192.0.2.1:5701", true).runs(Member.Part.REST)).isTrue();
        assertThat(enrol("127.0.0.1:5701", false).runs(Member.Part.REST)).isTrue();
    }

    private static Enrolment enrol(String address, boolean privateNetwork) {
        return new Enrolment(
                SettingsReader.with(
                        "database.url=postgresql://muster:x@127.0.0.1/muster",
                        "members.self=a",
                        "members.all.a=" + address,
                        "members.privateNetwork=" + privateNetwork),
                Set.of(Member.Part.REST),
                "test");
    }
}
