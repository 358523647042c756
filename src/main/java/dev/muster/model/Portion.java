package dev.muster.model;

/** A number of things, or a percentage of them. Written as {@code 2} or {@code 25%}. */
public record Portion(int amount, boolean percent) {
    public static final Portion NONE = new Portion(0, false);
    public static final Portion ONE = new Portion(1, false);

    public Portion {
        Require.between("", amount, 0, percent ? 100 : WorkloadSpec.MAX_REPLICAS);
    }

    /** A percentage is rounded up. */
    public int of(int total) {
        return percent ? (int) ((amount * (long) total + 99) / 100) : amount;
    }

    @Override
    public String toString() {
        return amount + (percent ? "%" : "");
    }
}
