package dev.muster.model;

/** An amount of processor time, in thousandths of a core. Written as {@code 2} or {@code 500m}. */
public record Cpu(long millis) {
    public static final Cpu NONE = new Cpu(0);

    public Cpu {
        Require.that(millis >= 0 && millis <= 1_000_000_000_000L, "", "must be from 0 to 1000000000 cores");
    }

    @Override
    public String toString() {
        return millis % 1000 == 0 ? Long.toString(millis / 1000) : millis + "m";
    }
}
