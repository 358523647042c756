package dev.muster.core.fleet;

import dev.muster.model.Instance;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One workload's instances by index. It also remembers the indexes that were found to need nothing, until their
 * instance or its cluster changes, so that a look at a large workload costs as much as changed.
 */
public final class Replicas {
    private final List<List<Instance>> byIndex = new ArrayList<>(1);
    private final BitSet taken = new BitSet();
    private final BitSet unsettled = new BitSet();
    private @Nullable Object terms;

    public List<Instance> at(int index) {
        return index < byIndex.size() ? byIndex.get(index) : List.of();
    }

    /** Those that have an instance. */
    public IntStream indexes() {
        return taken.stream();
    }

    /** One more than the highest of those. */
    public int end() {
        return taken.length();
    }

    /** What was settled stays so only while it is judged by equal terms. */
    public void judgeBy(Object newTerms) {
        if (!newTerms.equals(terms)) unsettled.or(taken);
        terms = newTerms;
    }

    /** The first from there on that has an instance and is not settled, or -1. */
    public int nextUnsettled(int from) {
        return unsettled.nextSetBit(from);
    }

    public void settle(int index) {
        unsettled.clear(index);
    }

    public int settledCount() {
        return taken.cardinality() - unsettled.cardinality();
    }

    /** There must be one. */
    public int firstSettled() {
        int index = taken.nextSetBit(0);
        while (unsettled.get(index)) index = taken.nextSetBit(index + 1);
        return index;
    }

    boolean isEmpty() {
        return taken.isEmpty();
    }

    List<Instance> all() {
        var all = new ArrayList<Instance>(byIndex.size());
        byIndex.forEach(all::addAll);
        return Collections.unmodifiableList(all);
    }

    void unsettle(Instance instance) {
        unsettled.set(instance.spec().index());
    }

    void put(Instance instance) {
        List<Instance> others = othersAt(instance);
        set(
                instance.spec().index(),
                others.isEmpty()
                        ? List.of(instance)
                        : Stream.concat(others.stream(), Stream.of(instance)).toList());
    }

    void remove(Instance instance) {
        if (at(instance.spec().index()).isEmpty()) return;
        set(instance.spec().index(), othersAt(instance));
    }

    private List<Instance> othersAt(Instance instance) {
        List<Instance> present = at(instance.spec().index());
        if (present.isEmpty() || (present.size() == 1 && present.get(0).uid().equals(instance.uid()))) return List.of();
        return present.stream()
                .filter(other -> !other.uid().equals(instance.uid()))
                .toList();
    }

    private void set(int index, List<Instance> instances) {
        while (byIndex.size() <= index) byIndex.add(List.of());
        byIndex.set(index, instances);
        taken.set(index, !instances.isEmpty());
        unsettled.set(index, !instances.isEmpty());
    }
}
