package dev.muster.cli.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputsTest {
    @TempDir
    Path root;

    private void create(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), name);
        }
    }

    private List<String> read(String... names) {
        return Inputs.read(
                        Stream.of(names)
                                .map(name -> root.resolve(name).toString())
                                .toList(),
                        InputStream.nullInputStream())
                .stream()
                .map(source -> root.relativize(Path.of(source.name())).toString())
                .toList();
    }

    @Test
    void aFolderGivesItsDocumentsByNameAtAnyDepth() throws IOException {
        create("f/z.json", "f/b/deep/x.YML", "f/a.yaml", "f/README.md", "f/.git/x.yaml", "f/.a.yaml");
        assertThat(read("f")).containsExactly("f/a.yaml", "f/b/deep/x.YML", "f/z.json");
    }

    @Test
    void aNamedFileIsReadWhateverItsEndingAndOnlyOnce() throws IOException {
        create("f/a.yaml", "f/b.yaml", "fleet.txt");
        Files.createSymbolicLink(root.resolve("f/loop"), root.resolve("f"));
        assertThat(read("fleet.txt", "f/b.yaml", "f", "f")).containsExactly("fleet.txt", "f/b.yaml", "f/a.yaml");
    }

    @Test
    void whatCannotBeReadIsNamed() throws IOException {
        create("f/README.md");
        assertThatThrownBy(() -> read("f")).hasMessageContaining("holds no .yaml");
        assertThatThrownBy(() -> read("nope.yaml")).hasMessageContaining("nope.yaml: there is no such file");
    }
}
