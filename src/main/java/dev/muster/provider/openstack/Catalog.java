package dev.muster.provider.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.CloudLogins;
import dev.muster.provider.CloudFault;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the services of one region are. */
record Catalog(String region, Map<Service, String> roots) {
    private record Entry(Service service, String region, String face, String url) {}

    /** Throws {@link CloudFault} unless the login leads to exactly one region with Nova. */
    static Catalog of(JsonNode services, CloudLogins.OpenStack login) {
        String face = login.endpointInterface().name().toLowerCase(Locale.ROOT);
        List<Entry> entries = services.valueStream()
                .flatMap(Catalog::entries)
                .filter(entry -> entry.face().equals(face))
                .toList();
        String region = region(entries, login.region(), face);
        var roots = new EnumMap<Service, String>(Service.class);
        for (String place : List.of(region, "")) {
            entries.stream()
                    .filter(entry -> entry.region().equals(place))
                    .forEach(entry ->
                            roots.putIfAbsent(entry.service(), entry.service().root(entry.url())));
        }
        return new Catalog(region, roots);
    }

    boolean has(Service service) {
        return roots.containsKey(service);
    }

    /** Throws {@link CloudFault}. */
    URI url(Service service, String path) {
        String root = roots.get(service);
        if (root == null)
            throw CloudFault.invalid("The cloud's catalog has no %s in region %s.".formatted(service, region));
        try {
            return new URI(root + path);
        } catch (URISyntaxException malformed) {
            throw CloudFault.invalid("The cloud gives %s for %s, which is no URL.".formatted(root + path, service));
        }
    }

    private static Stream<Entry> entries(JsonNode listed) {
        return Stream.of(Service.values())
                .filter(service -> service.hasType(listed.path("type").asText()))
                .flatMap(service -> listed.path("endpoints")
                        .valueStream()
                        .map(endpoint -> new Entry(
                                service,
                                endpoint.path("region_id")
                                        .asText(endpoint.path("region").asText("")),
                                endpoint.path("interface").asText(),
                                endpoint.path("url").asText())));
    }

    private static String region(List<Entry> entries, @Nullable String wanted, String face) {
        List<String> regions = entries.stream()
                .filter(entry -> entry.service() == Service.NOVA)
                .map(Entry::region)
                .distinct()
                .sorted()
                .toList();
        if (regions.isEmpty())
            throw CloudFault.invalid(
                    "The cloud's catalog has no %s endpoint of Nova. Check endpointInterface in the ProviderConfig."
                            .formatted(face));
        if (wanted == null ? regions.size() == 1 : regions.contains(wanted))
            return wanted == null ? regions.get(0) : wanted;
        throw CloudFault.invalid("%s. Set region in the ProviderConfig to one of: %s."
                .formatted(
                        wanted == null ? "The cloud has several regions" : "The cloud has no Nova in region " + wanted,
                        String.join(", ", regions)));
    }
}
