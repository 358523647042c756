package dev.muster.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.disk.DurableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * An image for tests with real podman, made from Debian's {@code busybox-static} so that nothing is pulled. All of
 * busybox's programs are in {@code /bin}, {@code httpd} among them, and its default command is {@code sleep 600}.
 */
public final class TestImage {
    private static final String NAME = "localhost/muster-test-busybox:1";
    private static final Path BUSYBOX = Path.of("/bin/busybox");

    private TestImage() {}

    /** Makes the image unless podman has it. Fails the test where podman or busybox is missing. */
    public static synchronized String name() {
        if (podman("images", "--format={{.Repository}}:{{.Tag}}").lines().noneMatch(NAME::equals)) make();
        return NAME;
    }

    /** Runs podman, which must succeed, and gives its standard output. */
    public static String podman(String... arguments) {
        return run(Stream.concat(Stream.of("podman"), Stream.of(arguments)).toArray(String[]::new));
    }

    private static void make() {
        assertThat(BUSYBOX)
                .as("Container tests need the package busybox-static")
                .isExecutable();
        try {
            Path folder = Files.createTempDirectory("muster-image");
            try {
                Path root = folder.resolve("root");
                Path bin = Files.createDirectories(root.resolve("bin"));
                Files.createDirectories(root.resolve("etc"));
                run("mkdir", "-m", "1777", root.resolve("tmp").toString());
                Files.copy(BUSYBOX, bin.resolve("busybox"));
                for (String program : run(BUSYBOX.toString(), "--list").lines().toList()) {
                    if (!program.equals("busybox")) Files.createSymbolicLink(bin.resolve(program), Path.of("busybox"));
                }
                String archive = folder.resolve("root.tar").toString();
                run("tar", "--owner=0", "--group=0", "-C", root.toString(), "-cf", archive, ".");
                podman("import", "--change=ENV PATH=/bin", "--change=CMD [\"sleep\", \"600\"]", archive, NAME);
            } finally {
                DurableFiles.deleteTree(folder);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String run(String... command) {
        try {
            Path errors = Files.createTempFile("muster-image", ".log");
            try {
                Process process = new ProcessBuilder(command)
                        .redirectError(errors.toFile())
                        .start();
                String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                int code = process.waitFor();
                assertThat(code)
                        .as("%s: %s", List.of(command), Files.readString(errors))
                        .isZero();
                return output;
            } finally {
                Files.delete(errors);
            }
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError("Container tests need " + command[0] + ": " + failure.getMessage(), failure);
        }
    }
}
