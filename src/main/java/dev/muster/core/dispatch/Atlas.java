package dev.muster.core.dispatch;

import dev.muster.core.Order;
import dev.muster.model.Expose;
import dev.muster.model.NetworkMap;
import dev.muster.model.ReadyEndpoint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every ready endpoint, from which each cluster's {@link NetworkMap} is drawn. */
public final class Atlas {
    // Each by instance uid, and sorted, so that equal content gives an equal map.
    private final Map<String, Map<String, List<ReadyEndpoint>>> byCluster = new HashMap<>();
    private final Map<String, Map<String, Order.Advertise>> publicByNamespace = new HashMap<>();

    /** Returns whether it concerns other clusters too. */
    public boolean take(Order.Advertise order) {
        String uid = order.instance().uid();
        put(byCluster, order.clusterUid(), uid, order.endpoints().isEmpty() ? null : order.endpoints());
        boolean isPublic = order.endpoints().stream().anyMatch(Atlas::isPublic);
        return put(publicByNamespace, order.instance().namespace(), uid, isPublic ? order : null) || isPublic;
    }

    public boolean hasPublic(String namespace) {
        return publicByNamespace.containsKey(namespace);
    }

    public NetworkMap mapFor(String clusterUid, Set<String> namespaces, long sequence) {
        Stream<ReadyEndpoint> own =
                byCluster.getOrDefault(clusterUid, Map.of()).values().stream().flatMap(List::stream);
        Stream<ReadyEndpoint> others = namespaces.stream()
                .sorted()
                .flatMap(namespace -> publicByNamespace.getOrDefault(namespace, Map.of()).values().stream()
                        .filter(order -> !order.clusterUid().equals(clusterUid))
                        .flatMap(order -> order.endpoints().stream())
                        .filter(Atlas::isPublic)
                        .limit(NetworkMap.MOST_ENDPOINTS + 1));
        List<ReadyEndpoint> all = Stream.concat(own, others).toList();
        boolean truncated = all.size() > NetworkMap.MOST_ENDPOINTS;
        return new NetworkMap(sequence, truncated ? fairShares(all) : all, truncated);
    }

    /** Each namespace keeps its first ones, so that a large one cannot crowd another out of the map. */
    private static List<ReadyEndpoint> fairShares(List<ReadyEndpoint> all) {
        var shares = new HashMap<String, Integer>();
        all.forEach(endpoint -> shares.merge(endpoint.namespace(), 1, Integer::sum));
        List<String> smallestFirst = shares.keySet().stream()
                .sorted(Comparator.comparing((String namespace) -> shares.getOrDefault(namespace, 0))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        int left = NetworkMap.MOST_ENDPOINTS;
        for (int i = 0; i < smallestFirst.size(); i++)
            left -= shares.merge(smallestFirst.get(i), left / (smallestFirst.size() - i), Math::min);
        var kept = new ArrayList<ReadyEndpoint>();
        for (ReadyEndpoint endpoint : all) {
            if (shares.merge(endpoint.namespace(), -1, Integer::sum) >= 0) kept.add(endpoint);
        }
        return kept;
    }

    public void clear() {
        byCluster.clear();
        publicByNamespace.clear();
    }

    private static boolean isPublic(ReadyEndpoint endpoint) {
        return endpoint.expose() == Expose.PUBLIC;
    }

    /** Returns whether there was an entry before. No group is left empty. */
    private static <T> boolean put(Map<String, Map<String, T>> groups, String group, String uid, @Nullable T value) {
        Map<String, T> members = groups.computeIfAbsent(group, none -> new TreeMap<>());
        T before = value == null ? members.remove(uid) : members.put(uid, value);
        if (members.isEmpty()) groups.remove(group);
        return before != null;
    }
}
