package dev.muster.format;

import static dev.muster.format.ReadingLimits.MOST_DOCUMENTS;

import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Require;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What users send, read strictly. Bad input never throws: it gives one problem that lists all the errors.
 *
 * @param manifests in the order in which they were written, but Stratos applications last
 * @param warnings those that are about no one resource
 * @param values how many all of them hold, which is what takes memory
 */
public record Documents(List<Manifest> manifests, List<String> warnings, long values) {

    private static final int MOST_WARNINGS = 100;
    private static final Dialect OURS = new MusterDialect();
    private static final Dialect STRATOS = new StratosDialect();
    private static final List<Dialect> DIALECTS =
            List.of(new CentaurusDialect(), new OrkaDialect(), new CreationDialect(), STRATOS, OURS);

    public Documents {
        manifests = List.copyOf(manifests);
        warnings = List.copyOf(warnings);
    }

    /** Reads the files of one apply. */
    public static Outcome<Documents> read(List<Source> sources) {
        return read(sources, false);
    }

    /** With {@code mayBeEmpty}, it is for the caller to judge files that have no documents. */
    public static Outcome<Documents> read(List<Source> sources, boolean mayBeEmpty) {
        var batch = new Batch();
        sources.forEach(batch::add);
        return batch.outcome(sources, mayBeEmpty);
    }

    /** Reads the body of a POST or PUT. It may leave out what the route says, and must not contradict it. The namespace is ignored for a kind that has none. */
    public static Outcome<Manifest> readOne(Source source, Kind kind, String namespace, @Nullable String name) {
        var findings = new Findings();
        return readOne(Trees.one(source, findings), kind, namespace, name, findings);
    }

    /** Reads any record, such as the body of an action. An empty body is a mapping with no fields. */
    public static <T> Outcome<T> readBody(Source source, Class<T> type) {
        return readBody(source, type, Codec.Author.USER);
    }

    static <T> Outcome<T> readBody(Source source, Class<T> type, Codec.Author author) {
        var findings = new Findings();
        Node.Fields body = Trees.one(source, findings);
        return findings.outcome(body == null ? null : Codecs.read(body, type, author, findings));
    }

    static Outcome<Manifest> readOne(
            Node.@Nullable Fields document, Kind kind, String namespace, @Nullable String name, Findings findings) {
        if (document == null) return findings.outcome(null);
        try {
            if (kind.namespaced()) Require.name("metadata.namespace", namespace);
        } catch (InvalidField e) {
            findings.error(Place.NOWHERE, e.field(), String.valueOf(e.getMessage()));
            return findings.outcome(null);
        }
        Dialect dialect = dialectOf(document);
        List<Manifest> resources = dialect.read(
                dialect == OURS ? MusterDialect.completed(document, kind, name) : document,
                kind.namespaced() ? namespace : Key.DEFAULT_NAMESPACE,
                findings);
        if (resources.size() != 1 && findings.errorCount() == 0)
            findings.error(
                    document.place(),
                    "",
                    "this document stands for %s, but the URL takes one; send it to apply"
                            .formatted(Spelling.count(resources.size(), "resource")));
        if (resources.size() != 1) return findings.outcome(null);
        Resource resource = resources.get(0).resource();
        agree(document, "kind", Spelling.of(resource.kind()), Spelling.of(kind), findings);
        if (kind.namespaced() && resource.kind().namespaced())
            agree(document, "metadata.namespace", resource.metadata().namespace(), namespace, findings);
        if (name != null) agree(document, "metadata.name", resource.metadata().name(), name, findings);
        return findings.outcome(resources.get(0));
    }

    private static void agree(Node document, String path, String written, String routed, Findings findings) {
        if (written.equals(routed)) return;
        findings.error(
                document.placeOf(path),
                path,
                "is %s, but the URL says %s; make them agree, or leave it out"
                        .formatted(Wording.quoted(written), Wording.quoted(routed)));
    }

    private static Dialect dialectOf(Node.Fields document) {
        for (Dialect dialect : DIALECTS) {
            if (dialect.recognizes(document)) return dialect;
        }
        return OURS;
    }

    /** The documents of one apply, as they come from the parser. */
    private static final class Batch {
        private final Findings findings = new Findings();
        private final List<Manifest> manifests = new ArrayList<>();
        private final Map<Kind, Map<Key, Place>> seen = new EnumMap<>(Kind.class);
        private final List<String> warnings = new ArrayList<>();
        private final StratosFiles stratos = new StratosFiles(Key.DEFAULT_NAMESPACE, findings);
        private int warningCount;
        private int count;

        void add(Source source) {
            if (findings.isFull() || count > MOST_DOCUMENTS || findings.holdsTooMuch()) return;
            int before = count;
            Trees.each(source, findings, this::take);
            if (count == before)
                warn((source.name().isEmpty() ? "A file" : Wording.clipped(source.name(), 200)) + " has no documents.");
        }

        private void take(Node node) {
            if (findings.isFull()) return;
            if (++count > MOST_DOCUMENTS)
                throw new Unreadable(
                        node.place(), "there are more than " + MOST_DOCUMENTS + " documents; apply them in parts");
            Node.Fields document = Trees.mapping(node, findings);
            if (document == null) return;
            if (document.get("items") instanceof Node.Items list && document.get("spec") == null) {
                list.items().forEach(this::take);
                return;
            }
            Dialect dialect = dialectOf(document);
            List<Manifest> read = dialect == STRATOS
                    ? stratos.add(document)
                    : dialect.read(document, Key.DEFAULT_NAMESPACE, findings);
            count += Math.max(0, read.size() - 1);
            // Stratos documents are kept as trees, which take more room than resources.
            if (dialect == STRATOS) findings.hold(2 * document.size(), document.place());
            for (Manifest manifest : read) {
                if (read.size() > 1) keepExpanded(document, manifest);
                else keep(document, manifest);
            }
            findings.takeWarnings().forEach(warning -> warn(document.place() + ": " + warning));
        }

        /** For a resource that may repeat what was written once for many, so that its document says little of its size. */
        private void keepExpanded(Node document, Manifest manifest) {
            findings.hold(ReadingLimits.valuesIn(Json.storeBytes(manifest.resource()).length), document.place());
            keep(document, manifest);
        }

        private void keep(Node document, Manifest manifest) {
            requireFirst(manifest.resource(), document);
            manifests.add(manifest);
        }

        private void warn(String warning) {
            if (++warningCount <= MOST_WARNINGS) warnings.add(warning);
        }

        private void requireFirst(Resource resource, Node document) {
            Place first = seen.computeIfAbsent(resource.kind(), kind -> new HashMap<>())
                    .putIfAbsent(resource.key(), document.place());
            if (first == null) return;
            findings.error(
                    document.placeOf("metadata.name"),
                    "metadata.name",
                    "repeats %s %s, first given at %s; rename or remove one"
                            .formatted(Spelling.of(resource.kind()), resource.key(), first));
        }

        Outcome<Documents> outcome(List<Source> sources, boolean mayBeEmpty) {
            try {
                stratos.finish(this::keepExpanded);
            } catch (Unreadable cause) {
                findings.brokenOff(cause);
            }
            if (stratos.hasIdlePolicies())
                warnings.add(
                        "Stratos policies are not stored, so these have no effect; apply them together with their application.");
            if (count == 0 && !mayBeEmpty && findings.errorCount() == 0) {
                Place place = sources.size() == 1 ? Place.in(sources.get(0).name()) : Place.NOWHERE;
                findings.error(place, "", "there are no documents; send YAML or JSON with an apiVersion and a kind");
            }
            if (warningCount > MOST_WARNINGS)
                warnings.add("And " + (warningCount - MOST_WARNINGS) + " more like these.");
            return findings.outcome(new Documents(manifests, warnings, findings.held()));
        }
    }
}
