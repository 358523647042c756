package dev.muster.cli.files;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.WrongUsage;
import dev.muster.model.Bytes;
import dev.muster.model.Require;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers the values of a Secret. No message repeats what follows a key's {@code =}, which may be the value by mistake. */
public final class SecretValues {
    private static final int MOST_BYTES = 512 << 10;

    private final Consumer<String> notes;
    private Document data = Document.EMPTY;
    private boolean inputRead;

    public SecretValues(Consumer<String> notes) {
        this.notes = notes;
    }

    /** As a merge patch has them: null for a key that goes. */
    public Document data() {
        return data;
    }

    public void addVariable(String pair, Map<String, String> environment) {
        String key = key(pair, "--from-env takes KEY=VARIABLE");
        String value = environment.get(pair.substring(key.length() + 1));
        if (value == null)
            throw new Failure(
                    "The variable for key " + key + " is not set.",
                    "Give the variable's name, without a $, and export it.");
        if (value.indexOf('\uFFFD') >= 0)
            throw new Failure(
                    "The variable for key " + key + " has characters that this locale cannot read.",
                    "Set LC_ALL=C.UTF-8, or use --from-file.");
        add(key, value);
    }

    public void addFile(String pair, InputStream in) {
        String key = key(pair, "--from-file takes KEY=PATH");
        String value = text(key, read(key, pair.substring(key.length() + 1), in));
        if (value.endsWith("\n") && value.lines().count() == 1)
            notes.accept("warning: The value of key " + key + " ends with a line break, which is kept.");
        add(key, value);
    }

    public void remove(String key) {
        requireNew(key, "--remove takes a KEY");
        data = data.with(key, Document.NULL);
    }

    /** An empty value is most often a command before this one that failed, and it would roll the workloads. */
    private void add(String key, String value) {
        if (value.isEmpty())
            throw new Failure(
                    "The value for key " + key + " is empty. Nothing was sent.",
                    "If that is meant, apply a Secret that has \"\" for it.");
        data = data.with(key, Document.of(value));
    }

    private String key(String pair, String usage) {
        String key = pair.substring(0, Math.max(0, pair.indexOf('=')));
        requireNew(key, usage);
        return key;
    }

    private void requireNew(String key, String usage) {
        if (!Require.isName(key)) throw new WrongUsage(usage + ", and a key is letters, digits, '-', '_' or '.'.");
        if (data.fields().containsKey(key)) throw new WrongUsage("The key " + key + " is given twice.");
    }

    private byte[] read(String key, String path, InputStream in) {
        try {
            if (!path.equals("-")) {
                try (InputStream file = Files.newInputStream(Path.of(path))) {
                    return file.readNBytes(MOST_BYTES + 1);
                }
            }
            if (inputRead) throw new WrongUsage("Standard input can be named only once.");
            inputRead = true;
            return in.readNBytes(MOST_BYTES + 1);
        } catch (IOException | InvalidPathException unreadable) {
            String why = unreadable instanceof NoSuchFileException
                    ? "there is no such file"
                    : unreadable instanceof AccessDeniedException ? "permission denied" : "it is not a readable file";
            throw new Failure(
                    "Cannot read the file for key " + key + ": " + why + ".",
                    "Nothing was sent. Check the path after the =.");
        }
    }

    private static String text(String key, byte[] content) {
        if (content.length > MOST_BYTES)
            throw new Failure(
                    "The file for key " + key + " is over " + new Bytes(MOST_BYTES) + ", the most that a Secret holds.",
                    "");
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(content))
                    .toString();
            if (text.indexOf('\0') >= 0) throw notText(key);
            return text;
        } catch (CharacterCodingException malformed) {
            throw notText(key);
        }
    }

    private static Failure notText(String key) {
        return new Failure(
                "The file for key " + key + " is not UTF-8 text.",
                "Save it as UTF-8, or store it in base64 and have the workload decode it.");
    }
}
