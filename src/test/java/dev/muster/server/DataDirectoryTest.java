package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
    @TempDir
    Path temporary;

    @Test
    void itIsPrivateAndKeepsItsToken() throws IOException {
        Path path = temporary.resolve("new/data");
        String token;
        try (var data = DataDirectory.open(path)) {
            token = data.adminToken();
            assertThat(mode(path)).isEqualTo("rwx------");
            assertThat(mode(path.resolve("admin.token"))).isEqualTo("rw-------");
            assertThat(path.resolve("admin.token")).hasContent(token);
        }
        try (var again = DataDirectory.open(path);
                var other = DataDirectory.open(temporary.resolve("other"))) {
            assertThat(again.adminToken()).hasSize(64).isEqualTo(token).isNotEqualTo(other.adminToken());
        }
    }

    @Test
    void aSecondServerIsRefusedUnderAnyName() throws IOException {
        try (var data = DataDirectory.open(temporary.resolve("data"))) {
            Path link = Files.createSymbolicLink(temporary.resolve("link"), data.path());

            assertThatThrownBy(() -> DataDirectory.open(link)).hasMessageContaining("Another Muster server is using");
        }
    }

    @Test
    void theAddressIsThereOnlyWhileTheServerIs() throws IOException {
        try (var data = DataDirectory.open(temporary)) {
            data.announce("http://127.0.0.1:1234");
            assertThat(temporary.resolve("server.address")).hasContent("http://127.0.0.1:1234");
        }
        assertThat(temporary.resolve("server.address")).doesNotExist();
    }

    @Test
    void aDirectoryThatServesOthersKeepsItsMode() throws IOException {
        Files.createFile(temporary.resolve("notes.txt"));
        Files.setPosixFilePermissions(temporary, PosixFilePermissions.fromString("rwxr-xr-x"));
        DataDirectory.open(temporary).close();
        assertThat(mode(temporary)).isEqualTo("rwxr-xr-x");
        assertThat(mode(temporary.resolve("admin.token"))).isEqualTo("rw-------");

        Files.setPosixFilePermissions(temporary, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThatThrownBy(() -> DataDirectory.open(temporary)).hasMessageContaining("every user can write to it");
        assertThat(mode(temporary)).isEqualTo("rwxrwxrwx");
    }

    @Test
    void aFileIsNoDirectory() throws IOException {
        Path file = Files.createFile(temporary.resolve("file"));

        assertThatThrownBy(() -> DataDirectory.open(file)).hasMessageContaining("is not a directory");
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
