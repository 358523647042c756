package dev.muster.model;

/** A number of things, or a percentage of them. Written as {@code 2} or {@code 25%}. */
public record Portion(int amount, boolean percent) {
    public static final Portion NONE = new Portion(0, false);
    public static final Portion ONE = new Portion(1, false);

    public Portion {
        Require.between("", amount, 0, percent ? 100 : WorkloadSpec.MAX_REPLICAS);
    }

    public static Portion parse(String text) {
        String plain = text.strip();
        Require.that(plain.matches("[0-9]{1,9} ?%?"), "", "must be a whole number or a percentage, such as 2 or 25%");
        return new Portion(Integer.parseInt(plain.replaceAll("[ %]", "")), plain.endsWith("%"));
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
