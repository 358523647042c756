package dev.muster.provider.kubernetes;

import dev.muster.provider.kubernetes.client.Declined;

/** The cluster will not have something that an instance needs. The message is for the instance's user. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
        super(reason, null, false, false);
    }

    /** A refusal where the failure is one. Any other leaves the outcome unknown, and is given back. */
    static Throwable of(String what, Throwable cause) {
        return isDefinite(cause)
                ? new Refusal("Kubernetes refuses its %s: %s".formatted(what, ((Declined) cause).words()))
                : cause;
    }

    /** A cluster that has run out of addresses or node ports calls that an error of its own. */
    static boolean isDefinite(Throwable cause) {
        return Declined.with(cause, Declined.BAD_REQUEST, Declined.FORBIDDEN, Declined.TOO_LARGE, Declined.INVALID)
                || (cause instanceof Declined declined && declined.words().contains("failed to allocate a"));
    }
}
