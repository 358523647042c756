package dev.muster.core.placement;

import dev.muster.model.Resources;
import org.jspecify.annotations.Nullable;

/** The room for one instance on a site: what it reserves, and on which node. */
public record Seat(Resources resources, @Nullable String node) {}
