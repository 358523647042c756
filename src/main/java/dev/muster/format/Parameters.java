package dev.muster.format;

import dev.muster.model.Outcome;
import java.util.Map;

/** Reads named texts, such as a message's headers, into a record, as strictly as the fields of a document. */
public final class Parameters {
    private Parameters() {}

    /** The paths of errors start with {@code where}. */
    public static <T> Outcome<T> read(String where, Map<String, String> given, Class<T> type) {
        var findings = new Findings();
        var rules = new TreeRules(findings);
        var fields = Node.Fields.empty(Place.NOWHERE);
        findings.enter(where);
        given.forEach((name, value) -> {
            findings.enter(name);
            rules.checkText(value, Place.NOWHERE);
            findings.leave();
            fields.put(name, new Node.Text(value, true, Place.NOWHERE));
        });
        return findings.outcome(Codecs.read(fields, type, Codec.Author.USER, findings));
    }
}
