package dev.muster.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The spec of a random application, with its order worked out by code that shares nothing with the monitors. */
public final class RandomTree {
    /** A member, with the aliases of the components at or below it. */
    private record Member(String alias, String yaml, boolean group, List<String> leaves) {}

    /** For each component, those just before it. */
    public final Map<String, Set<String>> waitsFor = new TreeMap<>();

    public final Map<String, Integer> minimums = new TreeMap<>();
    public final String spec;
    final Map<String, Set<String>> outlives = new TreeMap<>();
    private final Random random;
    private final int deepest;
    private int made;

    public RandomTree(Random random, int deepest) {
        this.random = random;
        this.deepest = deepest;
        spec = scope(0, new ArrayList<>());
    }

    private String scope(int depth, List<String> leaves) {
        var members = new ArrayList<Member>();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            String alias = "p" + made++;
            members.add(
                    depth < deepest && made < 10 && random.nextInt(3) == 0 ? group(alias, depth) : component(alias));
            leaves.addAll(members.get(members.size() - 1).leaves());
        }
        String text = "components: [%s], groups: [%s]".formatted(join(members, false), join(members, true));
        Collections.shuffle(members, random);
        var chains = new ArrayList<String>();
        for (int count = random.nextInt(3); count > 0; count--) {
            List<Member> chain =
                    members.stream().filter(member -> random.nextInt(4) > 0).toList();
            for (int i = 1; i < chain.size(); i++) {
                List<String> earlier = chain.get(i - 1).leaves();
                List<String> later = chain.get(i).leaves();
                later.forEach(leaf ->
                        waitsFor.computeIfAbsent(leaf, none -> new TreeSet<>()).addAll(earlier));
                earlier.forEach(leaf ->
                        outlives.computeIfAbsent(leaf, none -> new TreeSet<>()).addAll(later));
            }
            if (!chain.isEmpty()) chains.add(chain.stream().map(Member::alias).collect(Collectors.joining(", ")));
        }
        return text
                + Apps.order(
                        List.of("none", "dependents", "all").get(random.nextInt(3)), chains.toArray(String[]::new));
    }

    private Member group(String alias, int depth) {
        var inner = new ArrayList<String>();
        return new Member(alias, "{alias: " + alias + ", " + scope(depth + 1, inner) + "}", true, inner);
    }

    private Member component(String alias) {
        minimums.put(alias, 1 + random.nextInt(2));
        return new Member(
                alias, Apps.part(alias, "resources: {cpu: 10m}, min: " + minimums.get(alias)), false, List.of(alias));
    }

    private static String join(List<Member> members, boolean groups) {
        return members.stream()
                .filter(member -> member.group() == groups)
                .map(Member::yaml)
                .collect(Collectors.joining(", "));
    }
}
