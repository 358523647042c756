package dev.muster.service.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.format.Documents;
import dev.muster.format.Source;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Sighting;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Changes valid bodies in one place at a time, and asks both the reader and the schemas. Values keep their JSON type
 * and their usual spelling, because the reader also forgives {@code "3"} for 3, and {@code WAIT} for {@code wait}.
 */
class VerdictsTest {
    private static final Object ABSENT = new Object();
    private static final List<Object> TEXTS = List.of(
            "",
            "a",
            "a b",
            "..",
            "*",
            "9x",
            "a/b:c",
            "/ok",
            "é",
            "-1",
            "1.5",
            "250m",
            "2Gi",
            "1m30s",
            "0",
            "x".repeat(63),
            "x".repeat(64),
            "x".repeat(128),
            "x".repeat(129),
            "x".repeat(253),
            "x".repeat(254),
            "Lost",
            "Failed",
            "wait",
            "atMostOne",
            "hung",
            "never");
    private static final List<Object> NUMBERS = List.of(
            -181, -180, -91, -90, -1, 0, 0.5, 1, 2, 90, 91, 180, 181, 1000, 1001, 65_535, 65_536, 100_000, 100_001);

    /** Rules between fields, which a schema cannot state in a way that client generators follow. Descriptions have them. */
    private static final Pattern BEYOND_SCHEMAS = Pattern.compile(
            "must have exactly one of|is required when|the name of one of the ports|readiness.*port must be from 1|must be from (1s|50ms) to|but the URL says");

    private final List<String> disagreements = new ArrayList<>();
    private int taken;
    private int refused;

    @Test
    void clusters() {
        compare("Cluster", source -> Documents.readOne(source, Kind.CLUSTER, "team", null), """
                {"apiVersion": "muster/v1", "kind": "Cluster",
                 "metadata": {"name": "ams-1", "namespace": "team", "labels": {"tier": "edge"}, "annotations": {"note": "Any text."}},
                 "spec": {"provider": "fake", "description": "d", "address": "a", "region": "eu", "zones": ["eu-1"], "operator": "acme",
                  "location": {"city": "c", "province": "p", "area": "a", "country": "NL", "latitude": 52.4, "longitude": 4.9}, "price": 0.04,
                  "capacity": {"cpu": "64", "memory": "256Gi", "eips": 3, "storage": {"ssd": "3Ti"}, "flavors": {"small": 20}, "devices": {"gpu": 4}},
                  "fake": {"state": "ready", "nodes": 2, "startDelay": "1s", "failStarts": false, "load": 0.1},
                  "heartbeat": "10s", "homeScheduler": "s", "homeDispatcher": "d", "sharedWith": ["other"]}}""");
    }

    @Test
    void workloads() {
        Function<Source, Outcome<?>> reader = source -> Documents.readOne(source, Kind.WORKLOAD, "default", null);
        compare("Workload", reader, """
                {"metadata": {"name": "web"},
                 "spec": {"replicas": 3, "per": "fleet", "resources": {"cpu": "500m", "memory": "1Gi"}, "failover": {"mode": "replace", "after": "10s"},
                  "run": {"process": {"command": ["./server", "-v"]}, "env": [{"name": "MODE", "value": "live"}], "ports": [{"name": "http", "port": 80}],
                   "readiness": {"http": {"port": "http", "path": "/"}, "interval": "1s", "timeout": "1s"}, "restart": "always"},
                  "placement": {"whenFull": "refuse", "where": {"cluster": ["a"], "region": ["a"], "zone": ["a"], "city": ["a"], "province": ["a"],
                   "area": ["a"], "country": ["a"], "operator": ["a"], "provider": ["a"], "labels": {"tier": "edge"}}}}}""");
        compare("Workload", reader, """
                {"metadata": {"name": "web"},
                 "spec": {"run": {"container": {"image": "nginx", "command": ["a"], "args": ["b"]}, "readiness": {"tcp": {"port": "80"}}}}}""");
        compare("Workload", reader, """
                {"metadata": {"name": "web"}, "spec": {"run": {"vm": {"image": "debian", "userData": "#"}, "readiness": {"command": ["true"]}}}}""");
    }

    @Test
    void instancesAndActions() {
        compare("Instance", source -> Documents.readOne(source, Kind.INSTANCE, "default", null), """
                {"metadata": {"name": "web-0"}, "spec": {"workload": "web", "workloadUid": "u", "index": 0, "version": 1, "cluster": "c",
                 "clusterNamespace": "default", "clusterUid": "v", "node": "n", "resources": {"cpu": "1"}}}""");
        compare("Scale", source -> Documents.readBody(source, Actions.Scale.class), "{\"replicas\": 3}");
        compare("InstanceReport", source -> Documents.readBody(source, Sighting.class), """
                {"uid": "u", "phase": "Running", "ready": true, "endpoints": [{"name": "http", "host": "h", "port": 80}],
                 "exitCode": 0, "restarts": 1, "crashes": 1, "message": "m"}""");
    }

    private void compare(String name, Function<Source, Outcome<?>> reader, String valid) {
        JsonObject schema = Schemas.all().getJsonObject(name);
        var sample = new JsonObject(valid);
        assertThat(Schemas.errors(schema, sample)).isEmpty();
        assertThat(refusal(reader, sample)).isEmpty();
        taken = 0;
        refused = 0;
        mutate(JsonPointer.create(), sample, (place, value) -> {
            JsonObject changed = sample.copy();
            if (value != ABSENT) place.writeJson(changed, value);
            else
                ((JsonObject) place.copy().parent().queryJson(changed))
                        .remove(place.toString().replaceFirst(".*/", ""));
            judge(
                    place + " = " + (value == ABSENT ? "(absent)" : value),
                    refusal(reader, changed),
                    Schemas.errors(schema, changed));
        });
        assertThat(disagreements).isEmpty();
        assertThat(taken).isPositive();
        assertThat(refused).isPositive();
    }

    private void judge(String change, String refusal, List<String> errors) {
        if (refusal.isEmpty()) taken++;
        else refused++;
        if (refusal.isEmpty() == errors.isEmpty()
                || BEYOND_SCHEMAS.matcher(refusal).find()) return;
        disagreements.add(change + ": the reader says [" + refusal + "], the schema " + errors + "\n");
    }

    private static void mutate(JsonPointer place, Object value, BiConsumer<JsonPointer, Object> change) {
        if (value instanceof JsonObject object) {
            change.accept(place.copy().append("unknown"), new JsonArray().add(new JsonObject()));
            for (String key : object.fieldNames()) {
                JsonPointer field = place.copy().append(key);
                change.accept(field, ABSENT);
                change.accept(field, JsonArray.of(JsonArray.of(1)));
                mutate(field, object.getValue(key), change);
            }
        } else if (value instanceof JsonArray array) {
            change.accept(place, new JsonArray());
            Object first = array.getValue(0);
            if (first instanceof JsonObject) mutate(place.copy().append(0), first, change);
            else TEXTS.forEach(text -> change.accept(place, array.copy().add(text)));
        } else {
            List<Object> others = value instanceof String
                    ? TEXTS
                    : value instanceof Number ? NUMBERS : List.of(true, false, "perhaps");
            others.forEach(other -> change.accept(place, other));
        }
    }

    private static String refusal(Function<Source, Outcome<?>> reader, JsonObject body) {
        return reader.apply(new Source("", body.encode().getBytes(StandardCharsets.UTF_8)))
                .fold(value -> "", Problem::detail);
    }
}
