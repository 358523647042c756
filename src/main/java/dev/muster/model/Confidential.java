package dev.muster.model;

/** Text that is write-only: no reply, event or log shows it, and the store encrypts what holds it. */
public record Confidential(String text) {
    /** The time that this takes does not tell how much of it was right. */
    public boolean matches(String offered) {
        int difference = text.length() ^ offered.length();
        for (int i = 0; i < Math.min(text.length(), offered.length()); i++)
            difference |= text.charAt(i) ^ offered.charAt(i);
        return difference == 0;
    }

    @Override
    public String toString() {
        return "(hidden)";
    }
}
