package dev.muster.simulation.check;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Nothing acknowledged is lost. Each aspect of a resource must be as the last acknowledged write left it, or as a write
 * that overlapped or followed that one would leave it. A write whose outcome is unknown may or may not have counted.
 */
public final class Receipts {
    public record Aspect(Kind kind, Key key, String name) {}

    /**
     * What a write means for one aspect.
     *
     * @param binding if not, it only allows something more, even once it is acknowledged
     */
    public record Claim(Aspect aspect, boolean binding, Predicate<Optional<Resource>> holds) {}

    public static final class Write {
        private final String text;
        private final List<Claim> claims;
        private final long sent;
        private long ended = Long.MAX_VALUE;

        private Write(String text, List<Claim> claims, long sent) {
            this.text = text;
            this.claims = claims;
            this.sent = sent;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    private record Candidate(Write write, Claim claim) {}

    private final Map<Aspect, List<Candidate>> candidates = new HashMap<>();
    private final Map<Aspect, Write> acknowledged = new LinkedHashMap<>();
    private final Facts facts;
    private long moment;

    Receipts(Facts facts) {
        this.facts = facts;
    }

    public Write sent(String text, List<Claim> claims) {
        var write = new Write(text, claims, ++moment);
        claims.forEach(claim -> candidatesFor(claim.aspect()).add(new Candidate(write, claim)));
        return write;
    }

    /** Takes also what the reply itself allows. */
    public void acknowledged(Write write, List<Claim> warnings) {
        warnings.forEach(claim -> candidatesFor(claim.aspect()).add(new Candidate(write, claim)));
        write.ended = ++moment;
        for (Claim claim : write.claims) {
            if (!claim.binding()) continue;
            candidatesFor(claim.aspect()).removeIf(other -> other.write().ended < write.sent);
            acknowledged.put(claim.aspect(), write);
            check(claim.aspect(), write);
        }
    }

    public void refused(Write write) {
        write.claims.forEach(claim -> candidatesFor(claim.aspect()).removeIf(other -> other.write() == write));
    }

    /** Its controller is gone, so it has counted by the next takeover or never will. */
    public void unknown(Write write) {
        write.ended = ++moment;
    }

    void check() {
        acknowledged.forEach(this::check);
    }

    private void check(Aspect aspect, Write last) {
        Optional<Resource> stored = facts.stored(aspect.kind(), aspect.key());
        for (Candidate candidate : candidatesFor(aspect)) {
            if (candidate.claim().holds().test(stored)) return;
        }
        throw new Violation(
                Violation.Rule.WRITE_LOST,
                "the %s of %s does not show the acknowledged write %s, or a later one"
                        .formatted(aspect.name(), aspect.key(), last.text));
    }

    private List<Candidate> candidatesFor(Aspect aspect) {
        return candidates.computeIfAbsent(aspect, none -> new ArrayList<>());
    }
}
