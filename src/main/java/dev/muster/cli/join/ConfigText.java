package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.format.ForeignFile;
import dev.muster.format.Source;
import dev.muster.model.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Parses the files of one join, and remembers where each value was written. */
final class ConfigText implements ForeignFile.Builder<Document> {
    private final IdentityHashMap<Document, String> places = new IdentityHashMap<>();

    /** Throws {@link Failure}. */
    Document parse(FileKind kind, String file, byte[] content) {
        return ForeignFile.read(new Source(file, content), kind.layout(), this).fold(document -> document, problem -> {
            throw Failure.of(new Problem(problem.code(), problem.detail(), kind.ifBroken, problem.errors()));
        });
    }

    /** The fallback is for a value that is left out, or was put together from several. */
    String placeOf(Document value, String fallback) {
        return places.getOrDefault(value, fallback);
    }

    /** For keys and tokens: in UTF-8, or in the encoding that the byte-order mark names, as PowerShell writes one. */
    static String decode(byte[] content) throws IOException {
        var text = new StringWriter();
        try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(content))) {
            reader.transferTo(text);
        }
        return text.toString().replaceAll("\r+\n?", "\n");
    }

    @Override
    public Document nothing() {
        return Document.NULL;
    }

    @Override
    public Document text(String text, String place) {
        return placed(Document.of(text), place);
    }

    @Override
    public Document list(List<Document> items, String place) {
        return placed(Document.of(items), place);
    }

    @Override
    public Document mapping(Map<String, Document> fields, String place) {
        return placed(Document.of(fields), place);
    }

    private Document placed(Document value, String place) {
        places.put(value, place);
        return value;
    }
}
