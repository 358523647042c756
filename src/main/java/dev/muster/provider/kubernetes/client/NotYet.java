package dev.muster.provider.kubernetes.client;

/** Work that takes longer than one call is under way, and a later call will have its result. */
public final class NotYet extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotYet(String reason) {
        super(reason, null, false, false);
    }
}
