package dev.muster.provider.kubernetes.client;

/** The cluster cannot be used as it is registered. That is no outage: what runs there may be well. */
public final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unusable(String reason) {
        super(reason, null, false, false);
    }
}
