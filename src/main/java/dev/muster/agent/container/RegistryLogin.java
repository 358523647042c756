package dev.muster.agent.container;

import dev.muster.model.Confidential;
import io.vertx.core.json.JsonObject;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** What opens one image's registry. It reaches the engine in a file, and is used for that pull alone. */
public record RegistryLogin(Confidential user, Confidential password) {
    /** Docker knows its own registry by this name only, and podman knows it too. */
    private static final String DOCKER_HUB = "https://index.docker.io/v1/";

    /** In the format that both engines read. */
    public String file(ImageName image) {
        String registry = image.qualified().substring(0, image.qualified().indexOf('/'));
        // A value that was read from a file tends to end in a line break, which no login has.
        String pair = user.text().strip() + ":" + password.text().replaceFirst("[\\r\\n]+$", "");
        var entry = JsonObject.of("auth", Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8)));
        return JsonObject.of("auths", JsonObject.of(registry.equals("docker.io") ? DOCKER_HUB : registry, entry))
                .encode();
    }
}
