package dev.muster.provider.kubernetes.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Assignment;
import dev.muster.model.GivenFile;
import dev.muster.model.Run;
import dev.muster.model.SecretKey;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which Kubernetes Secret holds each value of an instance: one for each of Muster's Secrets that it uses, then one for the files
 * that it spells out, then one for its registry. Muster limits each of these to half of the 1 MiB that Kubernetes allows, and no
 * place depends on a value, so a repeated start with newer ones fits the same pod.
 */
final class SecretLayout {
    private static final String DOCKER_HUB = "https://index.docker.io/v1/";
    /** The container may run as any user. */
    private static final int READABLE = 0644;

    private final Run run;
    private final Parts parts;
    private final List<SecretKey> keys;
    private final List<String> sources;

    SecretLayout(Run run, Parts parts) {
        this.run = run;
        this.parts = parts;
        keys = Stream.concat(
                        run.env().stream().map(Run.Variable::secret),
                        run.files().stream().map(GivenFile::secret))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        sources = keys.stream().map(SecretKey::name).distinct().toList();
    }

    static int count(Run run) {
        var layout = new SecretLayout(run, Parts.NONE);
        return layout.pullIndex() + (layout.pullKeys().isEmpty() ? 0 : 1);
    }

    /** Whether the program gets to see a secret. */
    boolean showsValues() {
        return !keys.isEmpty();
    }

    /** For a variable's {@code valueFrom}. */
    JsonObject reference(SecretKey key) {
        return JsonObject.of("secretKeyRef", JsonObject.of("name", secretOf(key), "key", entryOf(key)));
    }

    /** A projected volume that has each file under its index. */
    JsonObject projection() {
        var projected = new JsonArray();
        for (int index = 0; index < run.files().size(); index++) {
            GivenFile file = run.files().get(index);
            SecretKey key = file.secret();
            JsonObject item = JsonObject.of(
                    "key",
                    key == null ? entryOfFile(index) : entryOf(key),
                    "path",
                    Integer.toString(index),
                    "mode",
                    file.permissions(READABLE));
            projected.add(JsonObject.of(
                    "secret",
                    JsonObject.of(
                            "name",
                            key == null ? parts.secretName(sources.size()) : secretOf(key),
                            "items",
                            JsonArray.of(item))));
        }
        return JsonObject.of("sources", projected);
    }

    Optional<String> pullSecret() {
        return pullKeys().isEmpty() ? Optional.empty() : Optional.of(parts.secretName(pullIndex()));
    }

    /** Each without its metadata, by name. */
    Map<String, JsonObject> secrets(Assignment assignment) {
        var data = new LinkedHashMap<String, JsonObject>();
        for (SecretKey key : keys)
            data.computeIfAbsent(secretOf(key), name -> new JsonObject())
                    .put(entryOf(key), base64(assignment.reveal(key)));
        for (int index = 0; index < run.files().size(); index++) {
            String content = run.files().get(index).content();
            if (content != null)
                data.computeIfAbsent(parts.secretName(sources.size()), name -> new JsonObject())
                        .put(entryOfFile(index), base64(content));
        }
        var secrets = new LinkedHashMap<String, JsonObject>();
        data.forEach((name, entries) -> secrets.put(name, secret("Opaque", entries)));
        pullSecret()
                .ifPresent(name -> secrets.put(
                        name,
                        secret(
                                "kubernetes.io/dockerconfigjson",
                                JsonObject.of(".dockerconfigjson", base64(login(assignment))))));
        return secrets;
    }

    /** As Docker reads it: a first part with a dot or a port is a host, and all else is on Docker Hub. */
    static String registryOf(String image) {
        String first = image.substring(0, Math.max(0, image.indexOf('/')));
        boolean host = first.contains(".") || first.contains(":") || first.equals("localhost");
        return host && !first.equals("docker.io") && !first.equals("index.docker.io") ? first : DOCKER_HUB;
    }

    private String login(Assignment assignment) {
        String user = assignment.reveal(pullKeys().get(0));
        String password = assignment.reveal(pullKeys().get(1));
        JsonObject login = JsonObject.of("username", user, "password", password, "auth", base64(user + ":" + password));
        return JsonObject.of(
                        "auths",
                        JsonObject.of(
                                registryOf(
                                        Objects.requireNonNull(run.container()).image()),
                                login))
                .encode();
    }

    private List<SecretKey> pullKeys() {
        return Objects.requireNonNull(run.container()).pullKeys();
    }

    private int pullIndex() {
        return sources.size() + (run.files().stream().anyMatch(file -> file.content() != null) ? 1 : 0);
    }

    private String secretOf(SecretKey key) {
        return parts.secretName(sources.indexOf(key.name()));
    }

    /** Kubernetes refuses a key that begins with two dots. */
    private static String entryOf(SecretKey key) {
        return "key-" + key.key();
    }

    private static String entryOfFile(int index) {
        return "file-" + index;
    }

    private static JsonObject secret(String type, JsonObject data) {
        return JsonObject.of("type", type, "immutable", true, "data", data);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
