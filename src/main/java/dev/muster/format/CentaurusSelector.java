package dev.muster.format;

import dev.muster.model.Default;
import dev.muster.model.Placement;
import dev.muster.model.Where;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a Centaurus allocation may run. Empty text stands for anywhere. */
record CentaurusSelector(
        @Written("geo_location") @Default("{}") CentaurusSpec.GeoLocation geoLocation,
        List<Region> regions,
        List<String> operator,
        @Default("{}") Strategy strategy) {

    record Region(
            @Default("") String region,
            @Written("availability_zone") List<String> availabilityZone) {}

    record Strategy(@Written("location_strategy") @Nullable Sharing locationStrategy) {}

    enum Sharing {
        CENTRALIZE,
        DISCRETE
    }

    Placement toPlacement(Findings findings) {
        var where = new Where(
                List.of(),
                anyOf(regions.stream()
                        .map(entry -> given(List.of(entry.region())))
                        .toList()),
                zones(findings),
                given(List.of(geoLocation.city())),
                given(List.of(geoLocation.province())),
                given(List.of(geoLocation.area())),
                given(List.of(geoLocation.country())),
                given(operator),
                List.of(),
                Map.of(),
                List.of());
        Sharing sharing = strategy.locationStrategy();
        return new Placement(
                where,
                List.of(),
                List.of(),
                null,
                sharing == Sharing.DISCRETE ? new Placement.Weights(0, 0, 1, 0) : null,
                sharing == Sharing.CENTRALIZE,
                List.of(),
                List.of(),
                List.of(),
                Placement.WhenFull.REFUSE);
    }

    /** A filter has one list of zones, which cannot tie each to its region. */
    private List<String> zones(Findings findings) {
        List<List<String>> each =
                regions.stream().map(entry -> given(entry.availabilityZone())).toList();
        List<String> zones = anyOf(each);
        boolean oneRegion = regions.stream().map(Region::region).distinct().count() <= 1;
        if (!oneRegion && each.stream().map(HashSet::new).distinct().count() > 1)
            findings.warn(
                    "spec.selector.regions",
                    "has different zones for different regions, which Muster cannot tell apart: "
                            + (zones.isEmpty() ? "any zone" : "any of these zones")
                            + " will do in any of these regions");
        return zones;
    }

    /** An empty list allows everything, and so does a union with one. */
    private static List<String> anyOf(List<List<String>> alternatives) {
        if (alternatives.stream().anyMatch(List::isEmpty)) return List.of();
        return alternatives.stream().flatMap(List::stream).distinct().toList();
    }

    private static List<String> given(List<String> texts) {
        return texts.stream().filter(text -> !text.isEmpty()).toList();
    }
}
