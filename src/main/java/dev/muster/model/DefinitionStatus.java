package dev.muster.model;

/** A definition has no state of its own. */
public record DefinitionStatus() {
    @Capitalized
    public enum Phase {
        ACTIVE
    }

    @Derived
    public Phase phase() {
        return Phase.ACTIVE;
    }
}
