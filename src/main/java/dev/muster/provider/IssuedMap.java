package dev.muster.provider;

import dev.muster.model.NetworkMap;

/** A network map, and the controller that drew it. */
public record IssuedMap(Authority authority, NetworkMap map) {
    /** Whether it is later than the other, which is of the same installation. */
    public boolean supersedes(IssuedMap other) {
        return authority.epoch() != other.authority.epoch()
                ? authority.epoch() > other.authority.epoch()
                : map.sequence() > other.map.sequence();
    }
}
