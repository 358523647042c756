package dev.muster.agent.container;

import dev.muster.model.Ref;
import java.util.Map;

/** What marks the container of one instance. A container that lacks its name or one of its labels is someone else's. */
public record Badge(String installation, Ref instance) {
    static final String INSTALLATION = "dev.muster.installation";
    static final String UID = "dev.muster.uid";

    /** An engine gives a name to one container only, so a repeated creation cannot make a second copy. */
    String name() {
        return "muster-" + instance.name() + "-" + instance.uid();
    }

    boolean isOn(Map<String, ?> labels) {
        return installation.equals(labels.get(INSTALLATION)) && instance.uid().equals(labels.get(UID));
    }
}
