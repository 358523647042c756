package dev.muster.model;

/** Text that is write-only: no reply, event or log shows it, and the store encrypts what holds it. */
public record Confidential(String text) {
    @Override
    public String toString() {
        return "(hidden)";
    }
}
