package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Kubernetes' resources as Muster's counters. */
public final class Amounts {
    static final String DISK = Resources.STORAGE + "disk";
    static final String EPHEMERAL_STORAGE = "ephemeral-storage";

    private static final Pattern QUANTITY =
            Pattern.compile("\\+?([0-9]{0,30}\\.?[0-9]{1,30}(?:[eE][+-]?[0-9]{1,2})?)([numkMGTPE]|[KMGTPE]i)?");
    private static final String DECIMAL_PREFIXES = "num kMGTPE";
    private static final String BINARY_PREFIXES = " KMGTPE";
    // Far above any machine, and low enough that the sum of a cluster is still a valid amount.
    private static final BigDecimal MOST_BYTES = BigDecimal.valueOf(1L << 48);
    private static final BigDecimal MOST_COUNT = BigDecimal.valueOf(100_000_000);

    private Amounts() {}

    /** Reads a map such as {@code status.allocatable}. What Muster has no counter for is left out. */
    public static Resources of(JsonNode quantities) {
        var counters = new HashMap<String, Long>();
        for (Map.Entry<String, JsonNode> entry : quantities.properties()) {
            String counter = counterOf(entry.getKey());
            if (counter != null)
                counters.merge(counter, amount(counter, entry.getValue().asText()), Long::sum);
        }
        return Resources.of(counters);
    }

    /** A vendor's resource is the device of its last name: {@code nvidia.com/gpu} and {@code amd.com/gpu} are {@code gpu}. */
    static @Nullable String counterOf(String resource) {
        if (resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY)) return resource;
        if (resource.equals(EPHEMERAL_STORAGE)) return DISK;
        int slash = resource.indexOf('/');
        if (slash < 0 || resource.contains("kubernetes.io/")) return null;
        String device = resource.substring(slash + 1);
        return Require.isName(device) ? Resources.DEVICE + device : null;
    }

    /** Rounds up, as Kubernetes does. */
    static long amount(String counter, String quantity) {
        Matcher parts = QUANTITY.matcher(quantity);
        if (!parts.matches()) return 0;
        String unit = Objects.requireNonNullElse(parts.group(2), " ");
        var value = new BigDecimal(parts.group(1));
        value = unit.length() == 2
                ? value.multiply(BigDecimal.valueOf(1024).pow(BINARY_PREFIXES.indexOf(unit.charAt(0))))
                : value.scaleByPowerOfTen(3 * DECIMAL_PREFIXES.indexOf(unit) - 9);
        if (counter.equals(Resources.CPU)) value = value.scaleByPowerOfTen(3);
        boolean bytes = counter.equals(Resources.MEMORY) || counter.equals(DISK);
        return value.min(bytes ? MOST_BYTES : MOST_COUNT)
                .setScale(0, RoundingMode.CEILING)
                .longValue();
    }

    /** What Kubernetes' scheduler reserves for a pod with this spec. */
    static Resources requestedBy(JsonNode podSpec) {
        Resources sidecars = Resources.NONE;
        Resources peak = Resources.NONE;
        for (JsonNode container : podSpec.path("initContainers")) {
            Resources meanwhile = sidecars.plus(requestsOf(container));
            peak = greatest(peak, meanwhile);
            if (container.path("restartPolicy").asText().equals("Always")) sidecars = meanwhile;
        }
        Resources running = sidecars;
        for (JsonNode container : podSpec.path("containers")) running = running.plus(requestsOf(container));
        // Requests for the pod as a whole are never below those of its containers.
        return greatest(greatest(peak, running), requestsOf(podSpec)).plus(of(podSpec.path("overhead")));
    }

    private static Resources requestsOf(JsonNode owner) {
        return of(owner.path("resources").path("requests"));
    }

    private static Resources greatest(Resources one, Resources other) {
        return one.plus(other.minus(one));
    }
}
