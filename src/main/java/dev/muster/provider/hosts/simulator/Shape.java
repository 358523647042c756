package dev.muster.provider.hosts.simulator;

import dev.muster.model.Bytes;
import dev.muster.model.FakeSpec;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import java.util.Objects;

/** All that the simulator knows of a cluster. It comes with every call, and the higher revision wins. */
public record Shape(Ref cluster, long revision, Resources capacity, FakeSpec fake) {
    private static final Resources USUAL_NODE = Resources.of(64_000, 256 * Bytes.GIB);

    public static Shape of(Profile profile) {
        return new Shape(
                profile.cluster(),
                profile.revision(),
                profile.spec().capacity(),
                Objects.requireNonNullElse(profile.spec().fake(), FakeSpec.HEALTHY));
    }

    /** The CPU and memory of a node, counted from 0. The shares add up to exactly what was declared. */
    Resources shareOf(int node) {
        return Resources.of(share(Resources.CPU, node), share(Resources.MEMORY, node));
    }

    Resources loadOn(Resources node) {
        return Resources.of(
                Math.round(node.get(Resources.CPU) * fake.load()),
                Math.round(node.get(Resources.MEMORY) * fake.load()));
    }

    private long share(String counter, int node) {
        if (!capacity.has(counter)) return USUAL_NODE.get(counter);
        long whole = capacity.get(counter);
        return whole / fake.nodes() + (node < whole % fake.nodes() ? 1 : 0);
    }
}
