package dev.muster.rpc.dial;

/** The settings forbid an address, so nothing was sent. That is Muster's own refusal, and no fault of what is there. */
public final class Barred extends RuntimeException {
    private static final long serialVersionUID = 1;

    Barred(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
