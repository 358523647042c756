package dev.muster.agent;

/** How an agent stands with Muster, in words for its operator. */
public record LinkState(LinkState.Kind kind, String message) {
    public enum Kind {
        JOINED,
        UNREACHABLE,
        REFUSED,
        /** Its token was never accepted and it has no instances, so nothing is lost by ending it. */
        HOPELESS
    }
}
