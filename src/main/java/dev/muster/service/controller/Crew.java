package dev.muster.service.controller;

import dev.muster.core.member.Outlook;
import dev.muster.model.Member;
import dev.muster.model.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Who does the controller's work.
 *
 * @param dispatchers by name, each with a word that changes when it has lost its orders
 * @param collectors the members that run one, by such a word
 * @param schedulerHosts the members that can run schedulers now; none where a server runs alone
 */
record Crew(
        Map<String, String> dispatchers, Map<String, String> collectors, List<Host> schedulerHosts, boolean clustered) {
    static Crew alone(Settings settings) {
        var dispatchers = new LinkedHashMap<String, String>();
        settings.dispatchers().names().forEach(name -> dispatchers.put(name, ""));
        return new Crew(dispatchers, Map.of(), List.of(), false);
    }

    static Crew of(Outlook outlook, long now) {
        var dispatchers = new LinkedHashMap<String, String>();
        for (Member member : outlook.crew(Member.Part.DISPATCHER))
            member.card().dispatchers().forEach(name -> dispatchers.put(name, member.life()));
        var collectors = new LinkedHashMap<String, String>();
        for (Member member : outlook.crew(Member.Part.COLLECTOR)) collectors.put(member.life(), member.name());
        return new Crew(
                dispatchers,
                collectors,
                outlook.crew(Member.Part.SCHEDULER).stream()
                        .filter(member -> outlook.reaches(member.name(), now))
                        .map(member -> new Host(member.name(), member.life(), outlook.isSelf(member.name())))
                        .toList(),
                true);
    }

    /** Without those who must first be sent the whole fleet. */
    Crew schedulersOnly() {
        return new Crew(Map.of(), Map.of(), schedulerHosts, clustered);
    }

    record Host(String member, String life, boolean here) {}
}
