package dev.muster.service.member;

import dev.muster.core.member.Outlook;
import dev.muster.model.Member;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator each change in how this member stands. */
final class RollLog {
    private static final Logger LOG = LoggerFactory.getLogger(RollLog.class);

    private String told = "";
    private String failure = "it does not answer in time";

    void failed(Throwable cause) {
        failure = String.valueOf(cause.getMessage());
    }

    void follow(Outlook outlook, long now) {
        if (outlook.roll().members().isEmpty()) return;
        String state = describe(outlook, now);
        if (state.equals(told)) return;
        told = state;
        if (outlook.works(now) || outlook.self().stint() == 0) LOG.info("{}", state);
        else LOG.warn("{}", state);
    }

    private String describe(Outlook outlook, long now) {
        Member.Card own = outlook.self().card();
        for (Member other : outlook.roll().members()) {
            if (other.name().equals(own.name()) && !other.card().process().equals(own.process()))
                return "Another process is member %s. This one waits until that one is gone.".formatted(own.name());
            if (!other.card().keys().equals(own.keys()))
                return "Member %s has another admin.token or encryption.key, so the two cannot work together."
                        .formatted(other.name());
        }
        if (!outlook.isCurrent(now))
            return "This member stands aside, because the database has not confirmed its place: " + failure;
        String active = outlook.roll().active().map(Member::name).orElse(null);
        if (!outlook.works(now))
            return "This member stands aside until it reaches the active one, %s, on the event bus.".formatted(active);
        return "Members at work: %s. %s"
                .formatted(
                        outlook.roll().members().stream()
                                .filter(member -> member.working() || outlook.isSelf(member.name()))
                                .map(Member::name)
                                .collect(Collectors.joining(", ")),
                        active == null ? "None is active." : active + " is active.");
    }
}
