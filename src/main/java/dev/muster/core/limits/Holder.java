package dev.muster.core.limits;

import dev.muster.model.Principal;

/** Whom a limit counts against: a token, or for a caller without one, its address. */
public record Holder(String id, boolean hasToken) {
    /** All who have shown no token, where their addresses do not matter. */
    public static final Holder STRANGERS = at("");

    public static Holder of(Principal principal) {
        return new Holder(principal.uid(), true);
    }

    public static Holder at(String address) {
        return new Holder(address, false);
    }

    /** For a refusal. */
    public String words() {
        return hasToken ? "This token" : "This address";
    }
}
