package dev.muster.service.site;

import dev.muster.provider.Authority;
import dev.muster.provider.IssuedMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a site keeps over a restart.
 *
 * @param epochs the highest of each installation; the one that was raised last comes last
 * @param nodes those that were ready, and so are waited for
 * @param maps the latest of each installation, for the agents that join while Muster is away
 */
public record Memory(List<Authority> epochs, List<String> nodes, List<IssuedMap> maps) {
    public static final Memory BLANK = new Memory(List.of(), List.of(), List.of());

    private static final int MOST_INSTALLATIONS = 100;

    /** Puts it on the disk, and may block. */
    public interface Keeper {
        void keep(Memory memory) throws IOException;
    }

    public Memory {
        epochs = List.copyOf(epochs);
        nodes = List.copyOf(nodes);
        maps = List.copyOf(maps);
    }

    Memory withNodes(List<String> ready) {
        return new Memory(epochs, ready, maps);
    }

    Memory withMap(IssuedMap issued) {
        var kept = new ArrayList<IssuedMap>();
        for (IssuedMap earlier : maps) {
            if (!earlier.authority().installation().equals(issued.authority().installation())) kept.add(earlier);
            else if (!issued.supersedes(earlier)) return this;
        }
        kept.add(issued);
        return new Memory(epochs, nodes, kept.subList(Math.max(0, kept.size() - MOST_INSTALLATIONS), kept.size()));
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
        return new Memory(raised.subList(Math.max(0, raised.size() - MOST_INSTALLATIONS), raised.size()), nodes, maps);
    }
}
