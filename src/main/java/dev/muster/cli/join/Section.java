package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.format.ForeignFile;
import dev.muster.model.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * One named cluster, user or context of a kubeconfig, a cloud of a clouds.yaml, or a part of one.
 *
 * @param title how errors name it: {@code User "admin" in config}
 * @param folder of the file, which its relative paths start from
 * @param place where it starts, as {@code FILE:LINE:COLUMN}
 */
record Section(FileKind kind, String title, Document fields, Path folder, ConfigText source, String place) {
    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_NAMED = 20;

    /** A whole file. The file {@code -} is standard input. */
    static Section read(FileKind kind, Path file, InputStream in, ConfigText source) {
        boolean piped = file.toString().equals("-");
        String title = piped ? "standard input" : file.toString();
        try {
            return new Section(
                    kind,
                    title,
                    source.parse(kind, title, piped ? content(in) : content(file)),
                    Objects.requireNonNull(file.toAbsolutePath().getParent()),
                    source,
                    title);
        } catch (IOException unreadable) {
            throw new Failure(
                    "Cannot read " + title + ": " + why(unreadable) + ".", "Name one file after " + kind.option + ".");
        }
    }

    /** The names that an error offers to choose from. */
    static String listed(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)))
                + (names.size() > MOST_NAMED ? ", and more" : "");
    }

    Document get(String key) {
        return fields.get(ForeignFile.folded(key));
    }

    boolean has(String key) {
        return !get(key).text().isBlank();
    }

    /** Empty when it is left out. */
    String text(String key) {
        if (get(key).isObject() || !list(key).isEmpty())
            throw wrong(key, "has a " + key + " that is not a single value");
        return get(key).text().strip();
    }

    List<Document> list(String key) {
        return fields.list(ForeignFile.folded(key));
    }

    /** For a key whose value must be a list, if it is given. */
    List<Document> items(String key) {
        if (list(key).isEmpty() && has(key) && !get(key).text().equals("[]"))
            throw wrong(key, "has " + key + " that are not a list");
        return list(key);
    }

    boolean flag(String key) {
        return switch (text(key).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "", "false", "no", "off" -> false;
            default -> throw wrong(key, "has a " + key + " that is neither true nor false");
        };
    }

    Section part(Document inner) {
        return part(title, inner);
    }

    Section part(String itsTitle, Document inner) {
        return new Section(kind, itsTitle, inner, folder, source, source.placeOf(inner, place));
    }

    /** The PEM text in {@code KEY-data}, or else in the file that {@code KEY} names. */
    Optional<String> pem(String key, String label) {
        String embedded = key + "-data";
        if (!has(embedded) && !has(key)) return Optional.empty();
        String pem = has(embedded) ? decoded(embedded) : file(key);
        if (pem.contains("ENCRYPTED") && pem.matches("(?s).*(BEGIN ENCRYPTED|,ENCRYPTED).*"))
            throw wrong(key, "has a " + key + " with a password, which Muster cannot use");
        if (!pem.contains("-----BEGIN ") || !pem.contains(label + "-----"))
            throw wrong(
                    has(embedded) ? embedded : key,
                    "has a " + (has(embedded) ? embedded : key) + " that holds no " + label.toLowerCase(Locale.ROOT)
                            + " in PEM");
        return Optional.of(pem);
    }

    /** The content of the file that this key names. */
    String file(String key) {
        Path path = path(key);
        try {
            return ConfigText.decode(content(path));
        } catch (IOException unreadable) {
            throw new Failure(
                    "%s has its %s in %s, which cannot be read: %s.".formatted(title, key, path, why(unreadable)),
                    kind.ifPathFails);
        }
    }

    Path path(String key) {
        String name = text(key);
        // A key that is pasted in the place of its path must not be repeated in an error.
        if (name.contains("-----") || name.startsWith("LS0tLS") || name.contains("\n"))
            throw wrong(
                    key,
                    "has data in its " + key + ", which takes a path"
                            + (kind == FileKind.KUBECONFIG ? ". Data goes in " + key + "-data" : ""));
        try {
            return folder.resolve(name).normalize();
        } catch (InvalidPathException invalid) {
            throw wrong(key, "has a " + key + " that is no path");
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
        return new Failure((place.equals(title) ? "" : place + ": ") + title + " " + fault + ".", kind.ifWrong);
    }

    /** At the place of that key's value. */
    Failure wrong(String key, String fault) {
        return part(get(key)).wrong(fault);
    }

    Failure unsupported(String what, String remedy) {
        return new Failure(title + " has " + what + ", which Muster does not support.", remedy);
    }

    private String decoded(String key) {
        String data = secret(key);
        if (data.contains("-----BEGIN ")) return data + "\n";
        try {
            return ConfigText.decode(Base64.getDecoder().decode(data.replaceAll("\\s", "")));
        } catch (IllegalArgumentException | IOException malformed) {
            throw wrong(key, "has a " + key + " that is not PEM text in base64");
        }
    }

    private static byte[] content(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return content(in);
        }
    }

    private static String why(IOException unreadable) {
        if (unreadable instanceof NoSuchFileException) return "there is no such file";
        return unreadable instanceof AccessDeniedException
                ? "permission denied"
                : String.valueOf(unreadable.getMessage());
    }

    private static byte[] content(InputStream in) throws IOException {
        byte[] content = in.readNBytes(MOST_BYTES + 1);
        if (content.length > MOST_BYTES) throw new IOException("it is larger than " + new Bytes(MOST_BYTES));
        return content;
    }
}
