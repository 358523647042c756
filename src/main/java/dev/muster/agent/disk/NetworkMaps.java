package dev.muster.agent.disk;

import dev.muster.format.Json;
import dev.muster.model.NetworkMap;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Require;
import dev.muster.model.Spelling;
import dev.muster.provider.IssuedMap;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The latest network map of each installation, and a file of it for each namespace that has instances here. Each such file
 * has a folder of its own, which a container can mount and still see the file being replaced.
 */
public final class NetworkMaps {
    public static final String FILE_NAME = "network-map.json";

    private static final Logger LOG = LoggerFactory.getLogger(NetworkMaps.class);
    private static final NetworkMap EMPTY = new NetworkMap(0, List.of(), false);

    private final Path root;
    private final Map<String, Optional<IssuedMap>> latest = new HashMap<>();

    NetworkMaps(Path root) {
        this.root = root;
    }

    /** A map that is not later than the one here changes nothing. If this throws, a repeated call finishes the work. */
    public void take(IssuedMap issued) throws IOException {
        String installation = issued.authority().installation();
        if (latest(installation).map(issued::supersedes).orElse(true)) {
            DurableFiles.makeFolder(folderOf(installation));
            DurableFiles.store(storedFile(installation), Json.store(issued));
            latest.put(installation, Optional.of(issued));
        }
        try (Stream<Path> views = Files.list(DurableFiles.makeFolder(viewsOf(installation)))) {
            for (Path view : views.toList())
                provide(installation, view.getFileName().toString());
        }
    }

    /** Gives the folder of the namespace's file, which from now on follows the map. */
    public Path provide(String installation, String namespace) throws IOException {
        Path folder = view(installation, namespace);
        DurableFiles.setMode(DurableFiles.makeFolder(folder), 0755);
        Path file = folder.resolve(FILE_NAME);
        String text = render(latest(installation).map(IssuedMap::map).orElse(EMPTY), namespace);
        // Whoever watches the file is woken only by news.
        if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), text.getBytes(StandardCharsets.UTF_8)))
            DurableFiles.share(file, text);
        return folder;
    }

    /** The namespace has no instance left. */
    public void withdraw(String installation, String namespace) throws IOException {
        DurableFiles.deleteTree(view(installation, namespace));
    }

    public Path view(String installation, String namespace) {
        Require.name("namespace", namespace);
        return viewsOf(installation).resolve(namespace);
    }

    private static String render(NetworkMap map, String namespace) {
        var endpoints = new JsonArray();
        for (ReadyEndpoint endpoint : map.endpoints()) {
            if (!endpoint.namespace().equals(namespace)) continue;
            endpoints.add(new JsonObject()
                    .put("namespace", namespace)
                    .put("workload", endpoint.workload())
                    .put("instance", endpoint.instance())
                    .put("index", endpoint.index())
                    .put("cluster", endpoint.cluster())
                    .put("clusterNamespace", endpoint.clusterNamespace())
                    .put("name", endpoint.name())
                    .put("host", endpoint.host())
                    .put("port", endpoint.port())
                    .put("expose", Spelling.of(endpoint.expose())));
        }
        return new JsonObject()
                        .put("endpoints", endpoints)
                        .put("truncated", map.truncated())
                        .encode() + "\n";
    }

    private Optional<IssuedMap> latest(String installation) {
        return latest.computeIfAbsent(installation, name -> {
            try {
                return Files.exists(storedFile(name))
                        ? Optional.of(DataFolder.read(storedFile(name), IssuedMap.class))
                        : Optional.empty();
            } catch (IOException damaged) {
                LOG.warn("{}", damaged.getMessage());
                return Optional.empty();
            }
        });
    }

    private Path storedFile(String installation) {
        return folderOf(installation).resolve("map.json");
    }

    private Path viewsOf(String installation) {
        return folderOf(installation).resolve("namespaces");
    }

    private Path folderOf(String installation) {
        Require.name("installation", installation);
        return root.resolve(installation);
    }
}
