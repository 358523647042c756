package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One named cluster, user or context of a kubeconfig, or a part of one.
 *
 * @param title how errors name it: {@code User "admin" in config}
 * @param folder of the kubeconfig, which its relative paths start from
 */
record Section(String title, Document fields, Path folder) {
    Document get(String key) {
        return fields.get(KubeconfigText.folded(key));
    }

    boolean has(String key) {
        return !get(key).text().isBlank();
    }

    /** Empty when it is left out. */
    String text(String key) {
        if (get(key).isObject() || !list(key).isEmpty()) throw wrong("has a " + key + " that is not a single value");
        return get(key).text().strip();
    }

    List<Document> list(String key) {
        return fields.list(KubeconfigText.folded(key));
    }

    /** For a key whose value must be a list, if it is given. */
    List<Document> items(String key) {
        if (list(key).isEmpty() && has(key) && !get(key).text().equals("[]"))
            throw wrong("has " + key + " that are not a list");
        return list(key);
    }

    boolean flag(String key) {
        return switch (text(key).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "", "false", "no", "off" -> false;
            default -> throw wrong("has a " + key + " that is neither true nor false");
        };
    }

    Section part(Document inner) {
        return new Section(title, inner, folder);
    }

    /** The PEM text in {@code KEY-data}, or else in the file that {@code KEY} names. */
    Optional<String> pem(String key, String label) {
        String embedded = key + "-data";
        if (!has(embedded) && !has(key)) return Optional.empty();
        String pem = has(embedded) ? decoded(embedded) : file(key);
        if (pem.contains("ENCRYPTED") && pem.matches("(?s).*(BEGIN ENCRYPTED|,ENCRYPTED).*"))
            throw wrong("has a " + key + " with a password, which Muster cannot use");
        if (!pem.contains("-----BEGIN ") || !pem.contains(label + "-----"))
            throw wrong("has a " + (has(embedded) ? embedded : key) + " that holds no " + label.toLowerCase(Locale.ROOT)
                    + " in PEM");
        return Optional.of(pem);
    }

    /** The content of the file that this key names. */
    String file(String key) {
        Path path = path(key);
        try {
            return KubeconfigText.decode(Kubeconfig.content(path));
        } catch (IOException unreadable) {
            throw new Failure(
                    "%s has its %s in %s, which cannot be read: %s."
                            .formatted(title, key, path, Kubeconfig.why(unreadable)),
                    "A relative path starts at the kubeconfig's folder. `kubectl config view --raw --flatten` embeds the files.");
        }
    }

    Path path(String key) {
        String name = text(key);
        // A key that is pasted in the place of its path must not be repeated in an error.
        if (name.contains("-----") || name.startsWith("LS0tLS") || name.contains("\n"))
            throw wrong("has data in its " + key + ", which takes a path. Data goes in " + key + "-data");
        try {
            return folder.resolve(name).normalize();
        } catch (InvalidPathException invalid) {
            throw wrong("has a " + key + " that is no path");
        }
    }

    /** The value, unless kubectl has blanked it out. */
    String secret(String key) {
        if (text(key).matches("REDACTED|DATA\\+OMITTED")) {
            throw new Failure(
                    title + " has its " + key + " blanked out.",
                    "Add --raw to the `kubectl config view` that wrote the file.");
        }
        return text(key);
    }

    Failure wrong(String fault) {
        return new Failure(title + " " + fault + ".", "Correct the file, or name another context with --context.");
    }

    private String decoded(String key) {
        String data = secret(key);
        if (data.contains("-----BEGIN ")) return data + "\n";
        try {
            return KubeconfigText.decode(Base64.getDecoder().decode(data.replaceAll("\\s", "")));
        } catch (IllegalArgumentException | IOException malformed) {
            throw wrong("has a " + key + " that is not PEM text in base64");
        }
    }
}
