package dev.muster.core.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Order;
import dev.muster.model.Expose;
import dev.muster.model.NetworkMap;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Ref;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class AtlasTest {
    private final Atlas atlas = new Atlas();

    @Test
    void aLargeNamespaceCrowdsNoOtherOutOfAMap() {
        advertise("big", "east", NetworkMap.MOST_ENDPOINTS + 1);
        advertise("large", "west", NetworkMap.MOST_ENDPOINTS);
        advertise("small", "west", 10);

        NetworkMap map = atlas.mapFor("east", Set.of("big", "large", "small"), 1);

        assertThat(map.truncated()).isTrue();
        assertThat(map.endpoints().stream()
                        .collect(Collectors.groupingBy(ReadyEndpoint::namespace, Collectors.counting())))
                .isEqualTo(Map.of("big", 2495L, "large", 2495L, "small", 10L));
    }

    private void advertise(String namespace, String cluster, int count) {
        for (int i = 0; i < count; i++) {
            String name = namespace + "-" + i;
            atlas.take(new Order.Advertise(
                    cluster,
                    new Ref(namespace, name, name),
                    List.of(new ReadyEndpoint(
                            namespace, "web", name, i, cluster, "platform", "http", "127.0.0.1", 80, Expose.PUBLIC))));
        }
    }
}
