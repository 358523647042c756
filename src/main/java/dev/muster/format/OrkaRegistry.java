package dev.muster.format;

import java.util.Arrays;
import java.util.Optional;

/** Where Orka says that an image comes from. */
enum OrkaRegistry {
    DOCKER("docker.io/"),
    GHCR("ghcr.io/"),
    /** Podman has no registry of its own: the host's list of registries decides. */
    PODMAN("");

    private final String prefix;

    OrkaRegistry(String prefix) {
        this.prefix = prefix;
    }

    static Optional<OrkaRegistry> named(String name) {
        return Arrays.stream(values())
                .filter(registry -> registry.name().equalsIgnoreCase(Wording.folded(name)))
                .findFirst();
    }

    /** An image that names its registry stays as it is. */
    String qualify(String image) {
        return namesHost(image) ? image : prefix + image;
    }

    /** Whether the image is asked of this registry, and of no other. */
    boolean serves(String image) {
        return !prefix.isEmpty() && qualify(image).startsWith(prefix);
    }

    /** The rule of container runtimes: the part before the first slash is a host if it could not be an account. */
    static boolean namesHost(String image) {
        String first = image.substring(0, Math.max(0, image.indexOf('/')));
        return first.contains(".") || first.contains(":") || first.equals("localhost");
    }
}
