package dev.muster.service.rest;

import dev.muster.core.Command;
import dev.muster.format.Verbs;
import java.util.HashMap;
import java.util.Map;

/** The verbs under a resource's path, and the one that is about the whole fleet. */
final class Actions {
    private Actions() {}

    static Map<String, Call.Handler> byId(Writing writing) {
        var handlers = new HashMap<String, Call.Handler>();
        for (Verbs.Verb verb : Verbs.ALL) handlers.put(verb.id(), call -> writing.action(call, verb));
        handlers.put("resumeFailover", call -> writing.bare(call, new Command.ResumeFailover()));
        return handlers;
    }
}
