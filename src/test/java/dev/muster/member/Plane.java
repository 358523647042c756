package dev.muster.member;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.server.EmbeddedDatabase;
import dev.muster.service.store.Database;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Tunnel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Three members, each on a host of its own, and their PostgreSQL. */
final class Plane {
    record Seat(String name, Lan.Host host, MusterProcess process, String url, Api api) {}

    private final Path folder;
    private final Tunnel way = new Tunnel(Lan.DATABASE);
    private final List<Seat> seats = new ArrayList<>();
    private final String token = "7".repeat(64);
    private EmbeddedDatabase postgres;

    Plane(Lan lan, Path folder, List<String> settings) throws Exception {
        this.folder = folder;
        startDatabase();
        var hosts = new TreeMap<>(Map.of("a", lan.addHost(), "b", lan.addHost(), "c", lan.addHost()));
        Database database = postgres.database();
        var shared = new ArrayList<>(settings);
        shared.add("database.url=postgresql://%s:%s@%s/%s"
                .formatted(database.user(), database.password(), way.address(), database.name()));
        hosts.forEach((name, host) -> shared.add("members.all.%s=%s:5701".formatted(name, host.address())));
        for (var host : hosts.entrySet()) seats.add(start(host.getKey(), host.getValue(), shared));
        seats.forEach(seat -> seat.process().url());
    }

    List<Seat> seats() {
        return seats;
    }

    List<Seat> others(Seat seat) {
        return seats.stream().filter(other -> !other.equals(seat)).toList();
    }

    String token() {
        return token;
    }

    void startDatabase() throws InterruptedException {
        postgres = EmbeddedDatabase.start(folder.resolve("postgres"));
        way.leadTo(postgres.database().address());
    }

    void stopDatabase() throws IOException {
        postgres.close();
        way.cut();
    }

    Database database() {
        return postgres.database();
    }

    /** Waits until all three are at work and in touch, and gives the active one. */
    Seat settled() {
        return eventuallyGet(() -> {
            List<JsonNode> members = seats.get(0).api().list("members");
            assertThat(members)
                    .map(member -> member.get("role").asText())
                    .containsExactlyInAnyOrder("Active", "Standby", "Standby");
            assertThat(members).allMatch(member -> member.get("reaches").size() == 2);
            seats.forEach(seat -> assertThat(seat.api().get("/readyz").status()).isEqualTo(200));
            return seats.get(members.stream()
                    .map(member -> member.get("role").asText())
                    .toList()
                    .indexOf("Active"));
        });
    }

    /** Waits until the two others have all the work, and one of them is active. */
    void carriesOnWithout(Seat gone) {
        Api api = others(gone).get(0).api();
        eventually(() -> {
            assertThat(api.list("members"))
                    .anyMatch(member -> member.get("role").asText().equals("Active")
                            && !member.get("name").asText().equals(gone.name()));
            assertThat(dispatchers(api))
                    .containsExactlyInAnyOrderElementsOf(others(gone).stream()
                            .map(seat -> seat.name() + ".dispatcher-1")
                            .toList());
        });
    }

    static Set<String> dispatchers(Api api) {
        return api.list("clusters").stream()
                .map(cluster -> cluster.at("/status/homeDispatcher").asText())
                .collect(Collectors.toSet());
    }

    private Seat start(String name, Lan.Host host, List<String> settings) throws IOException {
        Path data = Files.createDirectory(folder.resolve(name));
        Files.writeString(data.resolve("admin.token"), token);
        Files.writeString(data.resolve("encryption.key"), "8".repeat(64));
        var arguments = new ArrayList<>(List.of(
                "serve",
                "--clustered",
                "--no-tls",
                "--data",
                data.toString(),
                "--http",
                "0.0.0.0:8080",
                "--grpc",
                "0.0.0.0:50053",
                "--set",
                "members.privateNetwork=true",
                "--set",
                "members.self=" + name));
        settings.forEach(setting -> arguments.addAll(List.of("--set", setting)));
        String url = "http://" + host.address() + ":8080";
        return new Seat(
                name,
                host,
                MusterProcess.startThrough(host.launcher(), arguments),
                url,
                new Api(url, token, Duration.ofSeconds(8)));
    }
}
