package dev.muster.core.placement;

import dev.muster.model.Instance;
import dev.muster.model.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The room for one instance on a site: what it reserves, on which node, and which of that node's ports. */
public record Seat(Resources resources, @Nullable String node, List<Integer> ports) {
    public static Seat of(Instance instance) {
        return new Seat(
                instance.spec().resources(),
                instance.spec().node(),
                instance.spec().hostPorts());
    }
}
