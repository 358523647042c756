package dev.muster.format;

import dev.muster.model.Kind;
import dev.muster.model.Require;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The checks for documents that hold secrets or files. A slip such as {@code {password:abc}} turns a value into a key, so
 * those are found here, where no key is quoted, before the usual reading would name them.
 */
final class SecretText {
    private static final List<String> KUBERNETES = List.of("data", "stringData", "type", "immutable");

    private static final Pattern SECRET = Pattern.compile("(?i)passw|secret|token|credential|identity");
    private static final Pattern SLIPPED = Pattern.compile("(?:" + SECRET.pattern() + ")\\w{0,20}[:=\\h].");

    private SecretText() {}

    /** Whether the document can be read on. */
    static boolean check(Kind kind, Node.Fields document, Findings findings) {
        int before = findings.errorCount();
        if (kind == Kind.SECRET) refuseKubernetes(document, findings);
        if ((kind == Kind.SECRET || kind == Kind.PROVIDER_CONFIG) && findings.errorCount() == before)
            walk(document, Codecs.of(kind.type()), false, findings);
        if (kind == Kind.WORKLOAD) checkFiles(document, findings);
        return kind == Kind.WORKLOAD || findings.errorCount() == before;
    }

    /** For other systems' formats, whose unknown keys are named: whether this one may be a secret with its key, or its rest after a comma. */
    static boolean mayHoldASecret(String key, Node.Fields among) {
        return SLIPPED.matcher(key).find()
                || (Objects.requireNonNull(among.entries().get(key)).value() instanceof Node.Null
                        && among.entries().keySet().stream()
                                .anyMatch(other -> !other.equals(key)
                                        && SECRET.matcher(other).find()));
    }

    private static void refuseKubernetes(Node.Fields document, Findings findings) {
        String advice =
                "is from a Kubernetes Secret; write apiVersion: muster/v1, and the values under spec.data as plain text, not in base64";
        for (String key : KUBERNETES) {
            Node.Entry entry = document.entries().get(key);
            if (entry == null) continue;
            findings.error(entry.place(), key, advice);
            return;
        }
        if (document.get("spec") instanceof Node.Fields spec && spec.entries().containsKey("stringData"))
            findings.error(spec.placeOf("stringData"), "spec.stringData", advice);
    }

    /** The codec is absent under a field that is not known. */
    private static void walk(Node node, @Nullable Codec codec, boolean confidential, Findings findings) {
        if (confidential) requireExact(node, "", findings);
        if (!(node instanceof Node.Fields fields)) return;
        fields.entries().forEach((key, entry) -> {
            RecordPlan.Field field =
                    codec instanceof RecordCodec record && record.plan().position(key) >= 0
                            ? record.plan().components().get(record.plan().position(key))
                            : null;
            if (field == null && entry.value() instanceof Node.Null) {
                findings.error(
                        entry.place(),
                        "",
                        "has an entry with no value here; write `key: value` with a space after the ':', and put the value in quotes");
            } else if (field == null && !(codec instanceof MapCodec) && !Require.isName(key.replace('\u00a0', '_'))) {
                findings.error(
                        entry.place(),
                        "",
                        "has an entry here that is not a known field; check the indentation, and put the value in quotes");
            } else if (confidential && key.chars().anyMatch(c -> c == ':' || c == '=' || Character.isWhitespace(c))) {
                findings.error(
                        entry.place(),
                        "",
                        "has a key here with a ':', '=' or space in it; write `key: value`, and put the value in quotes");
            } else if (confidential || !(key.equals("metadata") || key.equals("status"))) {
                findings.enter(key);
                walk(
                        entry.value(),
                        field != null ? field.codec() : null,
                        confidential || (field != null && field.confidential()),
                        findings);
                findings.leave();
            }
        });
    }

    private static void checkFiles(Node.Fields workload, Findings findings) {
        if (!(workload.get("spec") instanceof Node.Fields spec
                && spec.get("run") instanceof Node.Fields run
                && run.get("files") instanceof Node.Items files)) return;
        for (int i = 0; i < files.items().size(); i++) {
            if (files.items().get(i) instanceof Node.Fields file)
                requireExact(file.get("content"), "spec.run.files[" + i + "].content", findings);
        }
    }

    /** Elsewhere such quotes are dropped. Here either guess could give an instance other text than was meant. */
    static void requireExact(@Nullable Node node, String path, Findings findings) {
        if (node instanceof Node.Text text && text.curly())
            findings.error(
                    text.place(),
                    path,
                    "is in curly quotes; use straight ones, around the curly ones if those are part of the text");
    }
}
