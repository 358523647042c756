package dev.muster.core.member;

import dev.muster.model.Member;
import dev.muster.model.Roll;
import java.util.List;
import java.util.Map;

/**
 * How a member sees the control plane. It carries its own end, so a part that wakes from a freeze is not misled by it.
 *
 * @param goodUntil the database counts this member in at least until then
 * @param contacts the latest ping that each other member has answered
 */
public record Outlook(Member self, Roll roll, long goodUntil, Map<String, Contact> contacts, long leaseMillis) {
    /** With the time at which the ping was sent. */
    public record Contact(String process, long at) {}

    public boolean isCurrent(long now) {
        return now < goodUntil;
    }

    /** Whether it may call clusters. */
    public boolean works(long now) {
        return isCurrent(now) && self.working();
    }

    public boolean leads(long now) {
        return works(now) && hasLease();
    }

    /** By the last roll, however old that is. */
    public boolean hasLease() {
        return self.card().process().equals(roll.holder());
    }

    /** Those who share the clusters. This one is among them only once the others can know it. */
    public List<Member> crew(Member.Part part) {
        return roll.members().stream()
                .filter(member -> member.working() && member.runs(part))
                .filter(member -> !isSelf(member.name()) || member.life().equals(self.life()))
                .toList();
    }

    public boolean isSelf(String member) {
        return member.equals(self.name());
    }

    public boolean reaches(String member, long now) {
        return heardWithin(member, leaseMillis, now);
    }

    /** One that has missed several pings is not given up yet, but nothing new is sent to it that can wait. */
    public boolean isLively(String member, long now) {
        return heardWithin(member, leaseMillis / 2, now);
    }

    /** Whether its agents are better off with another member. An absent database alone is no reason. */
    public boolean isCutOff(long now) {
        return isCurrent(now) ? !self.working() : contacts.keySet().stream().noneMatch(other -> reaches(other, now));
    }

    boolean heardWithin(String member, long millis, long now) {
        Contact contact = contacts.get(member);
        return isSelf(member) || (contact != null && now - contact.at() < millis);
    }
}
