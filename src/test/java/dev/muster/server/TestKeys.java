package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.format.SettingsReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Two certificates with their keys, in PEM, each made once as a site makes its own. */
public record TestKeys(String certificate, String key) {
    private static final Map<Integer, TestKeys> MADE = new ConcurrentHashMap<>();

    public static TestKeys first() {
        return MADE.computeIfAbsent(1, number -> make());
    }

    public static TestKeys second() {
        return MADE.computeIfAbsent(2, number -> make());
    }

    /** Saves a site the making of its own. */
    public void putIn(Path data) throws IOException {
        Files.createDirectories(data);
        DurableFiles.store(data.resolve("site.crt"), certificate);
        DurableFiles.store(data.resolve("site.key"), key);
    }

    private static TestKeys make() {

        try {
            Path data = Files.createTempDirectory("site-keys");
            new SiteKeys(data).forMuster(SettingsReader.with().site());
            var made = new TestKeys(
                    Files.readString(data.resolve("site.crt")), Files.readString(data.resolve("site.key")));
            DurableFiles.deleteTree(data);
            return made;
        } catch (IOException failure) {
            throw new AssertionError(failure);
        }
    }
}
