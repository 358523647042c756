package dev.muster.model;

/** An amount of memory or storage. Written with the largest unit that keeps it exact: {@code 256Mi}, {@code 1G}. */
public record Bytes(long count) {
    public static final Bytes NONE = new Bytes(0);
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;

    public Bytes {
        Require.that(count >= 0 && count <= 1L << 60, "", "must be from 0 to 1Ei");
    }

    @Override
    public String toString() {
        int binary = timesDivisible(1024);
        int decimal = timesDivisible(1000);
        if (binary == 0 && decimal == 0) return Long.toString(count);
        if (binary >= decimal) return (count >> (10 * binary)) + "KMGTPE".substring(binary - 1, binary) + "i";
        return count / (long) Math.pow(1000, decimal) + "kMGTPE".substring(decimal - 1, decimal);
    }

    private int timesDivisible(int base) {
        int times = 0;
        for (long rest = count; rest > 0 && rest % base == 0; rest /= base) times++;
        return times;
    }
}
