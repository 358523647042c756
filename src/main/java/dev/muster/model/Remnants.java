package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The machines and addresses that carry this installation's mark, and have no owner.
 *
 * @param warnings one for each cloud that could not be asked, and for each thing that could not be removed
 */
public record Remnants(@AlwaysShown List<Item> items, List<String> warnings) {
    @Capitalized
    public enum Sort {
        MACHINE,
        ADDRESS
    }

    /**
     * One of them.
     *
     * @param name a machine's name, or an address's IP
     * @param removed whether its cloud has just taken the order to remove it
     */
    public record Item(
            String provider,
            @Nullable String providerConfig,
            Sort sort,
            String id,
            String name,
            String reason,
            boolean removed) {
        public Item asRemoved() {
            return new Item(provider, providerConfig, sort, id, name, reason, true);
        }
    }

    /** Which to remove. */
    public record Choice(List<String> ids, boolean all) {
        public Choice {
            Require.that(all == ids.isEmpty(), "", "must have either ids, or all: true");
            ids = List.copyOf(ids);
        }

        public boolean has(String id) {
            return all || ids.contains(id);
        }
    }

    public Remnants {
        items = List.copyOf(items);
        warnings = List.copyOf(warnings);
    }
}
