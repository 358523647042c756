package dev.muster.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
    @TempDir
    Path data;

    @BeforeEach
    void aLocalServerHasAnnouncedItself() throws IOException {
        Files.writeString(data.resolve("server.address"), "http://127.0.0.1:4000\n");
        Files.writeString(data.resolve("admin.token"), "local\n");
    }

    @Test
    void theDataDirectoryFillsInWhatIsNotGiven() {
        assertThat(Server.locate(null, null, data))
                .extracting(Server::url, Server::token)
                .containsExactly("http://127.0.0.1:4000", "local");
        assertThat(Server.locate(null, "mine", data).token()).isEqualTo("mine");
        assertThat(Server.locate("127.0.0.1:4000/", null, data).token()).isEqualTo("local");
    }

    @Test
    void theLocalTokenGoesToNoOtherServer() throws IOException {
        for (String other : List.of("http://127.0.0.1:4001", "http://127.0.0.1:40000", "http://127.0.0.1:4000/other"))
            assertThatThrownBy(() -> Server.locate(other, null, data))
                    .hasMessageContaining("No token is given for " + other);
        Files.delete(data.resolve("server.address"));
        assertThatThrownBy(() -> Server.locate("http://127.0.0.1:4000", null, data))
                .hasMessageContaining("No token");
    }

    @Test
    void messagesNeverQuoteASecret() {
        assertThatThrownBy(() -> Server.locate(null, "top\nsecret", data))
                .isInstanceOf(WrongUsage.class)
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> Server.locate("http://me:secret@127.0.0.1:1", "t", data))
                .isInstanceOf(WrongUsage.class)
                .hasMessageNotContaining("secret");
        assertThat(Server.locate(null, "secret", data).toString()).doesNotContain("secret");
    }
}
