package dev.muster.cli.files;

import dev.muster.cli.client.Document;
import dev.muster.format.Json;
import dev.muster.model.Bytes;
import dev.muster.model.ClusterSpec;
import dev.muster.model.FakeSpec;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Location;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** Makes up simulated clusters: cities take turns, and each has a mix of edge sites, own racks and cloud. */
public final class FakeFleet {
    /** The cost is that of power and space there, against the usual. */
    private record City(
            String code, String name, String country, String region, double latitude, double longitude, double cost) {}

    /** Of one node. The price is for a core and hour. */
    private record Tier(String name, String operator, int cores, int gibPerCore, double price) {}

    private static final List<City> CITIES = List.of(
            new City("ams", "Amsterdam", "NL", "eu-west", 52.37, 4.90, 1.1),
            new City("nyc", "New York", "US", "us-east", 40.71, -74.01, 1.1),
            new City("sin", "Singapore", "SG", "ap-southeast", 1.35, 103.82, 1.3),
            new City("fra", "Frankfurt", "DE", "eu-central", 50.11, 8.68, 1.2),
            new City("sfo", "San Francisco", "US", "us-west", 37.77, -122.42, 1.2),
            new City("tyo", "Tokyo", "JP", "ap-northeast", 35.68, 139.69, 1.3),
            new City("sao", "Sao Paulo", "BR", "sa-east", -23.55, -46.63, 1.5),
            new City("sto", "Stockholm", "SE", "eu-north", 59.33, 18.07, 0.9),
            new City("bom", "Mumbai", "IN", "ap-south", 19.08, 72.88, 0.8),
            new City("syd", "Sydney", "AU", "ap-southeast", -33.87, 151.21, 1.3),
            new City("jnb", "Johannesburg", "ZA", "af-south", -26.20, 28.05, 1.3),
            new City("lon", "London", "GB", "eu-west", 51.51, -0.13, 1.2),
            new City("yyz", "Toronto", "CA", "us-east", 43.65, -79.38, 1.0),
            new City("sea", "Seattle", "US", "us-west", 47.61, -122.33, 0.9),
            new City("sel", "Seoul", "KR", "ap-northeast", 37.57, 126.98, 1.1),
            new City("waw", "Warsaw", "PL", "eu-central", 52.23, 21.01, 0.9));

    private static final List<Tier> TIERS = List.of(
            new Tier("edge", "telco", 8, 2, 0.06),
            new Tier("core", "own", 32, 4, 0.02),
            new Tier("cloud", "cloud", 16, 4, 0.045));

    private final String namespace;
    private final String prefix;
    private final int nodes;
    private final Random random;
    private int made;

    public FakeFleet(String namespace, String prefix, int nodes, long seed) {
        this.namespace = namespace;
        this.prefix = prefix;
        this.nodes = nodes;
        random = new Random(seed);
    }

    /** The document of one more cluster. */
    public Document next() {
        City city = CITIES.get(made % CITIES.size());
        int number = made++ / CITIES.size() + 1;
        Tier tier = TIERS.get(random.nextInt(TIERS.size()));
        long cores = (long) nodes * tier.cores() * (1 + random.nextInt(2));
        var location = new Location(
                city.name(),
                null,
                null,
                city.country(),
                rounded(city.latitude() + random.nextDouble(-0.2, 0.2)),
                rounded(city.longitude() + random.nextDouble(-0.2, 0.2)));
        var spec = ClusterSpec.of(Settings.Providers.FAKE)
                .at(null, location, city.region(), List.of(city.region() + "-" + (1 + random.nextInt(3))))
                .offering(
                        Resources.of(1000 * cores, cores * tier.gibPerCore() * Bytes.GIB),
                        tier.operator(),
                        rounded(tier.price() * city.cost() * random.nextDouble(0.85, 1.15)))
                .simulatedAs(new FakeSpec(
                        FakeSpec.State.READY,
                        nodes,
                        Duration.ZERO,
                        false,
                        random.nextInt(5, 45) / 100.0,
                        Duration.ofSeconds(1)));
        var key = new Key(namespace, "%s-%s-%d".formatted(prefix, city.code(), number));
        return Document.EMPTY
                .with("apiVersion", Document.of(Resource.API_VERSION))
                .with("kind", Document.of(Spelling.of(Kind.CLUSTER)))
                .with(
                        "metadata",
                        Document.EMPTY
                                .with("name", Document.of(key.name()))
                                .with("namespace", Document.of(namespace))
                                .with(
                                        "labels",
                                        Document.EMPTY
                                                .with("muster/fake", Document.of(prefix))
                                                .with("tier", Document.of(tier.name()))))
                .with("spec", Document.parse(Json.store(spec)).orElseThrow());
    }

    private static double rounded(double value) {
        return Math.rint(value * 10_000) / 10_000;
    }
}
