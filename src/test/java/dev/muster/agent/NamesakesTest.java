package dev.muster.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.disk.VolumeStore;
import dev.muster.model.Key;
import dev.muster.model.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamesakesTest {
    @Test
    void aVolumeOfTheSameNameInAnotherNamespaceIsNeitherReadNorErased(@TempDir Path root) throws IOException {
        var store = new VolumeStore(root.resolve("kept"), root.resolve("discarded"));
        var data = new Mount("data", "data", null);
        var blog = new VolumeStore.Id("ours", new Key("blog", "db-0"));
        Path orders = store.provide(new VolumeStore.Id("ours", new Key("shop", "db-0")), data, true)
                .resolve("orders");
        Files.writeString(orders, "42");

        assertThat(store.provide(blog, data, true)).isEmptyDirectory();
        assertThat(store.discard(blog)).isPresent();
        assertThat(orders).hasContent("42");
    }
}
