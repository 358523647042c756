package dev.muster.model;

import java.util.List;
import java.util.Map;

/** A filter on clusters. A cluster must have one value of each list that is not empty, and all the labels. {@code anyLabel} lists keys, whatever their values. */
public record Where(
        List<String> cluster,
        List<String> region,
        List<String> zone,
        List<String> city,
        List<String> province,
        List<String> area,
        List<String> country,
        List<String> operator,
        List<String> provider,
        Map<String, String> labels,
        List<String> anyLabel) {
    public static final Where ANYWHERE = new Where(
            List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), Map.of(),
            List.of());

    public Where {
        Require.labels("labels", labels);
        cluster = List.copyOf(cluster);
        region = List.copyOf(region);
        zone = List.copyOf(zone);
        city = List.copyOf(city);
        province = List.copyOf(province);
        area = List.copyOf(area);
        country = List.copyOf(country);
        operator = List.copyOf(operator);
        provider = List.copyOf(provider);
        labels = Map.copyOf(labels);
        for (int i = 0; i < anyLabel.size(); i++) Require.key("anyLabel[" + i + "]", anyLabel.get(i));
        anyLabel = List.copyOf(anyLabel);
    }
}
