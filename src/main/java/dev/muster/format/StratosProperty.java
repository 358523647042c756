package dev.muster.format;

import dev.muster.model.Default;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** An entry of a {@code property} list. Its value may be a password, so messages name only the entry. */
record StratosProperty(String name, @Default("") String value) {
    private static final String PAYLOAD = "payload_parameter.";
    private static final Pattern SECRET = Pattern.compile("(?i)passw|secret|token|credential");

    /** Takes in a property that means something where it stands. */
    interface Known {
        boolean take(StratosProperty property, StratosNotes notes);
    }

    boolean is(String known) {
        return name.equalsIgnoreCase(known);
    }

    /** The payload parameters, of which the last of a name counts. Others that are not known give a warning. */
    static Map<String, String> payloadOf(List<StratosProperty> properties, StratosNotes owner, Known known) {
        var payload = new HashMap<String, String>();
        for (int i = 0; i < properties.size(); i++) {
            StratosProperty property = properties.get(i);
            StratosNotes notes = owner.at("property", i);
            if (property.isPayload()) property.addTo(payload, notes);
            else if (!known.take(property, notes)) property.ignore(notes);
        }
        if (payload.size() <= MapCodec.MOST_KEYS) return payload;
        owner.error("property", "must have at most " + MapCodec.MOST_KEYS + " payload parameters");
        return Map.of();
    }

    static Map<String, String> payloadOf(List<StratosProperty> properties, StratosNotes owner) {
        return payloadOf(properties, owner, (property, notes) -> false);
    }

    void ignore(StratosNotes notes) {
        notes.warn("", Wording.quoted(name) + " is not a property that Muster can honour, and is ignored");
    }

    private boolean isPayload() {
        return name.length() > PAYLOAD.length() && name.regionMatches(true, 0, PAYLOAD, 0, PAYLOAD.length());
    }

    private void addTo(Map<String, String> payload, StratosNotes notes) {
        String earlier = payload.put(name.substring(PAYLOAD.length()), value);
        if (earlier != null && !earlier.equals(value))
            notes.warn("", Wording.quoted(name) + " is given twice; the last value counts");
        if (!value.isEmpty() && SECRET.matcher(name).find())
            notes.warn("", Wording.quoted(name) + " goes into the payload, which the API shows as it is");
    }
}
