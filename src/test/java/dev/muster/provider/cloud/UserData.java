package dev.muster.provider.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** A {@code #cloud-config} as a guest reads it. */
public record UserData(String text) {
    public JsonNode tree() {
        return documents(text).get(0);
    }

    /** Their contents by their paths. */
    public Map<String, String> files() {
        var files = new TreeMap<String, String>();
        for (JsonNode file : tree().path("write_files")) {
            String content = file.path("content").asText();
            files.put(file.path("path").asText(), file.has("encoding") ? unpack(content) : content);
        }
        return files;
    }

    /** The documents of kubeadm's file. */
    public List<JsonNode> kubeadm() {
        return documents(files().get("/etc/muster/kubeadm.yaml"));
    }

    /** With the folder for the guest's root. */
    public void writeUnder(Path root) throws IOException {
        for (Map.Entry<String, String> file : files().entrySet()) {
            Path path = root.resolve(file.getKey().substring(1));
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
    }

    private static List<JsonNode> documents(String yaml) {
        var documents = new ArrayList<JsonNode>();
        var mapper = new ObjectMapper();
        new Load(LoadSettings.builder().build())
                .loadAllFromString(yaml)
                .forEach(document -> documents.add(mapper.valueToTree(document)));
        return documents;
    }

    private static String unpack(String content) {
        try (var in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(content)))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
