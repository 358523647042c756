package dev.muster.model;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of named counters, none below zero. CPU is in thousandths of a core; memory and storage are in bytes.
 * A counter that is absent differs from one at zero: absent means that nothing was said about it.
 */
public final class Resources {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String EIPS = "eips";
    public static final String STORAGE = "storage/";
    public static final String FLAVOR = "flavor/";
    public static final String DEVICE = "device/";
    public static final Resources NONE = new Resources(new String[0], new long[0]);

    private static final String[] CPU_AND_MEMORY = {CPU, MEMORY};

    // Sorted by name. Plain arrays, because placement reads these for every cluster.
    private final String[] names;
    private final long[] amounts;

    private Resources(String[] names, long[] amounts) {
        this.names = names;
        this.amounts = amounts;
    }

    public static Resources of(long cpuMillis, long memoryBytes) {
        Require.that(cpuMillis >= 0, CPU, "must be 0 or more");
        Require.that(memoryBytes >= 0, MEMORY, "must be 0 or more");
        return new Resources(CPU_AND_MEMORY, new long[] {cpuMillis, memoryBytes});
    }

    public static Resources of(Map<String, Long> counters) {
        if (counters.isEmpty()) return NONE;
        String[] names = counters.keySet().toArray(String[]::new);
        Arrays.sort(names);
        long[] amounts = new long[names.length];
        for (int i = 0; i < names.length; i++) {
            amounts[i] = counters.getOrDefault(names[i], 0L);
            Require.that(amounts[i] >= 0, names[i], "must be 0 or more");
        }
        return new Resources(Arrays.equals(names, CPU_AND_MEMORY) ? CPU_AND_MEMORY : names, amounts);
    }

    public int size() {
        return names.length;
    }

    public String name(int position) {
        return names[position];
    }

    public long amount(int position) {
        return amounts[position];
    }

    public boolean has(String name) {
        return position(name) >= 0;
    }

    /** Zero for a counter that is absent. */
    public long get(String name) {
        int position = position(name);
        return position < 0 ? 0 : amounts[position];
    }

    public Map<String, Long> asMap() {
        var map = new LinkedHashMap<String, Long>();
        for (int i = 0; i < names.length; i++) map.put(names[i], amounts[i]);
        return map;
    }

    public Resources plus(Resources other) {
        return union(other, Long::sum);
    }

    /** Keeps this set's counters, and stops each at zero. */
    public Resources minus(Resources other) {
        if (other.names.length == 0) return this;
        long[] rest = new long[names.length];
        for (int i = 0; i < names.length; i++) rest[i] = Math.max(0, amounts[i] - other.get(names[i]));
        return new Resources(names, rest);
    }

    /** The smaller amount of a counter that both have; a counter that only one has is kept. */
    public Resources leastOf(Resources other) {
        return union(other, Math::min);
    }

    public Resources withoutZeros() {
        boolean hasZero = false;
        for (long amount : amounts) hasZero |= amount == 0;
        if (!hasZero) return this;
        var counters = asMap();
        counters.values().removeIf(amount -> amount == 0);
        return of(counters);
    }

    public boolean covers(Resources other) {
        for (int i = 0; i < other.names.length; i++) {
            if (get(other.names[i]) < other.amounts[i]) return false;
        }
        return true;
    }

    /** An amount of a counter in words: {@code 2Gi of memory}. */
    public static String describe(String name, long amount) {
        if (name.equals(CPU)) return new Cpu(amount) + " of cpu";
        if (name.equals(MEMORY)) return new Bytes(amount) + " of memory";
        if (name.equals(EIPS)) return Spelling.count(amount, "elastic IP");
        if (name.startsWith(STORAGE)) return new Bytes(amount) + " of " + name.substring(STORAGE.length()) + " storage";
        return amount + " of " + name.replace('/', ' ');
    }

    private int position(String name) {
        for (int i = 0; i < names.length; i++) {
            if (Objects.equals(names[i], name)) return i;
        }
        return -1;
    }

    private Resources union(Resources other, LongBinaryOperator both) {
        if (other.names.length == 0) return this;
        if (names.length == 0) return other;
        if (Arrays.equals(names, other.names)) {
            long[] merged = new long[names.length];
            for (int i = 0; i < names.length; i++) merged[i] = both.applyAsLong(amounts[i], other.amounts[i]);
            return new Resources(names, merged);
        }
        var counters = asMap();
        for (int i = 0; i < other.names.length; i++)
            counters.merge(other.names[i], other.amounts[i], both::applyAsLong);
        return of(counters);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resources that
                && Arrays.equals(names, that.names)
                && Arrays.equals(amounts, that.amounts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
    }

    @Override
    public String toString() {
        if (names.length == 0) return "nothing";
        return IntStream.range(0, names.length)
                .mapToObj(i -> describe(names[i], amounts[i]))
                .collect(Collectors.joining(", "));
    }
}
