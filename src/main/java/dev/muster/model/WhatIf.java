package dev.muster.model;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A question about what would happen, as a client writes it.
 *
 * @param resume whether to go on as after {@code muster failover resume}, should failover be held
 */
public record WhatIf(List<String> lose, List<String> drain, boolean resume, List<File> add, List<File> apply) {
    private static final int MOST_CHOICES = 100;

    /** Documents, as {@code apply} takes them. The name serves in messages, and to tell folders apart. */
    public record File(@Default("") String name, String text) {}

    public WhatIf {
        choices("lose", lose);
        choices("drain", drain);
        lose = List.copyOf(lose);
        drain = List.copyOf(drain);
        add = List.copyOf(add);
        apply = List.copyOf(apply);
    }

    /** Takes what its files were read as. */
    public Supposition with(List<Manifest> added, List<Manifest> applied, List<String> warnings) {
        return new Supposition(choices("lose", lose), choices("drain", drain), resume, added, applied, warnings);
    }

    private static List<ClusterChoice> choices(String field, List<String> texts) {
        Require.that(
                texts.size() <= MOST_CHOICES,
                field,
                "must have at most " + MOST_CHOICES + " entries; give several values with commas");
        return IntStream.range(0, texts.size())
                .mapToObj(i -> ClusterChoice.parse(field + "[" + i + "]", texts.get(i)))
                .toList();
    }
}
