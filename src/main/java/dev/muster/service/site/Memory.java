package dev.muster.service.site;

import dev.muster.provider.Authority;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a site keeps over a restart.
 *
 * @param epochs the highest of each installation; the one that was raised last comes last
 * @param nodes those that were ready, and so are waited for
 */
public record Memory(List<Authority> epochs, List<String> nodes) {
    public static final Memory BLANK = new Memory(List.of(), List.of());

    private static final int MOST_INSTALLATIONS = 100;

    /** Puts it on the disk, and may block. */
    public interface Keeper {
        void keep(Memory memory) throws IOException;
    }

    public Memory {
        epochs = List.copyOf(epochs);
        nodes = List.copyOf(nodes);
    }

    long highestEpoch(String installation) {
        return epochs.stream()
                .filter(seen -> seen.installation().equals(installation))
                .mapToLong(Authority::epoch)
                .findAny()
                .orElse(Long.MIN_VALUE);
    }

    Memory raisedTo(Authority authority) {
        if (authority.epoch() <= highestEpoch(authority.installation())) return this;
        List<Authority> raised = Stream.concat(
                        epochs.stream().filter(seen -> !seen.installation().equals(authority.installation())),
                        Stream.of(authority))
                .toList();
        return new Memory(raised.subList(Math.max(0, raised.size() - MOST_INSTALLATIONS), raised.size()), nodes);
    }
}
