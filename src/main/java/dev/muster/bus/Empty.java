package dev.muster.bus;

/** The message or reply that carries nothing. */
public record Empty() {
    public static final Empty VALUE = new Empty();
}
