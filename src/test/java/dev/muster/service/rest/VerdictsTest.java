package dev.muster.service.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.format.Documents;
import dev.muster.format.Source;
import dev.muster.format.Verbs;
import dev.muster.model.ClusterReport;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.PublishedValues;
import dev.muster.model.PushedMetrics;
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
            "never",
            "0%",
            "100%",
            "101%",
            "zone",
            "label:rack",
            "label:",
            "anyLabel:a,b",
            "anyLabel:a,",
            "terminateAll",
            "noExecute",
            "stopFirst",
            "Unwatchable",
            "Succeeded",
            "onFailure",
            "node",
            "public",
            "volumes",
            "0o600",
            "644",
            "999",
            "Unknown",
            "host:1");
    private static final List<Object> NUMBERS = List.of(
            -181, -180, -91, -90, -1, 0, 0.5, 1, 2, 90, 91, 180, 181, 1000, 1001, 65_535, 65_536, 100_000, 100_001);

    /** Rules between fields, which a schema cannot state in a way that client generators follow. Descriptions have them. */
    private static final Pattern BEYOND_SCHEMAS = Pattern.compile(
            "must have exactly one of|is required when|the name of one of the ports|readiness.*port must be from 1|must be from (1s|50ms) to|but the URL says|cannot be used with|needs run.restart|together with secret|size must be more than 0"
                    + "|have components or groups|alias is required|autoscale.max is required|whenFull must be refuse|the names of its workloads begin|max must be from 2 to");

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
                  "fake": {"state": "ready", "nodes": 2, "startDelay": "1s", "failStarts": false, "runTime": "1s", "load": 0.1},
                  "heartbeat": "10s", "homeScheduler": "s", "homeDispatcher": "d", "sharedWith": ["other"], "hostAccess": ["other"],
                  "taints": [{"key": "spot", "value": "yes", "effect": "noSchedule"}]}}""");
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
                   "area": ["a"], "country": ["a"], "operator": ["a"], "provider": ["a"], "anyLabel": ["a"], "labels": {"tier": "edge"}}}}}""");
        compare("Workload", reader, """
                {"metadata": {"name": "web"},
                 "spec": {"run": {"container": {"image": "nginx", "command": ["a"], "args": ["b"]}, "readiness": {"tcp": {"port": "80"}}}}}""");
        compare("Workload", reader, """
                {"metadata": {"name": "web"}, "spec": {"run": {"vm": {"image": "debian", "userData": "#"}, "readiness": {"command": ["true"]}}}}""");
    }

    @Test
    void placementAndRollouts() {
        compare("Workload", source -> Documents.readOne(source, Kind.WORKLOAD, "default", null), """
                {"metadata": {"name": "web"},
                 "spec": {"run": {"vm": {"image": "debian"}}, "priority": 5,
                  "resources": {"eips": 1, "storage": {"ssd": "1Gi"}, "devices": {"gpu": 1}, "flavors": ["small"]},
                  "placement": {"spread": [{"by": "region", "max": 2}], "tiers": [{"where": {}, "max": 4}], "pack": false,
                   "near": {"latitude": 50.1, "longitude": 8.7, "withinKm": 500}, "prefer": {"price": 2, "distance": 1, "room": 1, "balance": 1},
                   "tolerations": [{"key": "spot", "value": "yes", "effect": "noSchedule"}],
                   "with": [{"workload": "cache", "by": "cluster"}], "awayFrom": [{"workload": "batch"}]},
                  "failover": {"failback": {"after": "1m"}}, "disruption": {"maxMoving": 2, "minReady": "50%"},
                  "rollout": {"order": "startFirst", "maxSurge": "25%", "maxUnavailable": 1, "deadline": "1m", "autoRollback": true,
                   "waves": [{"share": "10%", "soak": "1m"}]}}}""");
        compare("Workload", source -> Documents.readOne(source, Kind.WORKLOAD, "default", null), """
                {"metadata": {"name": "web"}, "spec": {"run": {"vm": {"image": "debian"}}, "disruption": {"maxMoving": "10%"}}}""");
    }

    @Test
    void secretsFilesVolumesAndJobs() {
        compare("Workload", source -> Documents.readOne(source, Kind.WORKLOAD, "default", null), """
                {"metadata": {"name": "web"},
                 "spec": {"deleteVolumes": true, "job": {"parallelism": 2, "retries": 1, "deadline": "1h"},
                  "run": {"container": {"image": "nginx", "pullSecret": "registry"}, "restart": "never", "stop": {"delay": "1s", "grace": "5s"},
                   "env": [{"name": "PASSWORD", "secret": {"name": "db", "key": "password"}}], "ports": [{"name": "http", "expose": "none"}],
                   "files": [{"path": "conf/app.yaml", "content": "text", "mode": "0640"}], "volumes": [{"name": "data", "path": "/data", "size": "1Gi"}]}}}""");
        compare("Secret", source -> Documents.readOne(source, Kind.SECRET, "default", null), """
                {"kind": "Secret", "metadata": {"name": "db"}, "spec": {"description": "d", "data": {"password": "p"}}}""");
        compare("Volume", source -> Documents.readOne(source, Kind.VOLUME, "default", null), """
                {"metadata": {"name": "web-0"}, "spec": {"workload": "web", "index": 0, "cluster": "c", "clusterNamespace": "default", "node": "n"}}""");
    }

    @Test
    void definitionsApplicationsAndAutoscaling() {
        compare("Component", source -> Documents.readOne(source, Kind.COMPONENT, "default", null), """
                {"kind": "Component", "metadata": {"name": "db"}, "spec": {"description": "d", "run": {"vm": {"image": "debian"}},
                 "resources": {"cpu": "1"}, "exports": ["user"], "hostName": "db.example", "payload": {"size": "small"}}}""");
        compare("Component", source -> Documents.readOne(source, Kind.COMPONENT, "default", null), """
                {"metadata": {"name": "mail"}, "spec": {"external": "mail.example:25"}}""");
        compare("Group", source -> Documents.readOne(source, Kind.GROUP, "default", null), """
                {"kind": "Group", "metadata": {"name": "backend"}, "spec": {"description": "d", "components": ["db"], "groups": ["inner"],
                 "dependencies": {"startupOrders": [{"aliases": ["db"]}], "scalingDependents": [{"aliases": ["db"]}], "terminationBehaviour": "terminateAll"}}}""");
        compare("Application", source -> Documents.readOne(source, Kind.APPLICATION, "default", null), """
                {"kind": "Application", "metadata": {"name": "shop"}, "spec": {"description": "d", "payload": {"k": "v"}, "placement": {"whenFull": "refuse"},
                 "components": [{"alias": "api", "component": "api", "min": 1, "hostName": "h", "deleteVolumes": true}],
                 "groups": [{"alias": "outer", "group": "outer", "min": 1, "groups": [{"alias": "inner", "group": "inner", "max": 3}]}]}}""");
        compare("Workload", source -> Documents.readOne(source, Kind.WORKLOAD, "default", null), """
                {"metadata": {"name": "web"}, "spec": {"run": {"vm": {"image": "debian"}},
                 "autoscale": {"min": 1, "max": 100000, "cpu": 60, "memory": 80, "requestsInFlight": 20, "metrics": {"queue": 5}, "scaleDownAfter": "1m"}}}""");
        compare("PushedMetrics", source -> Documents.readBody(source, PushedMetrics.class), """
                {"instance": "web-0", "metrics": {"queue": 5}}""");
        compare("PublishedValues", source -> Documents.readBody(source, PublishedValues.class), """
                {"values": {"user": "shop"}}""");
    }

    @Test
    void schedulersAndNamespaces() {
        compare("Scheduler", source -> Documents.readOne(source, Kind.SCHEDULER, Key.NO_NAMESPACE, null), """
                {"kind": "Scheduler", "metadata": {"name": "east"}, "spec": {"description": "d", "address": "127.0.0.1:7070"}}""");
        compare("Namespace", source -> Documents.readOne(source, Kind.NAMESPACE, Key.NO_NAMESPACE, null), """
                {"kind": "Namespace", "metadata": {"name": "team"}, "spec": {"description": "d",
                 "quota": {"instances": 5, "cpu": "8", "memory": "1Gi", "eips": 1, "storage": {"ssd": "1Ti"}, "devices": {"gpu": 2}}}}""");
    }

    @Test
    void instancesAndActions() {
        compare("Instance", source -> Documents.readOne(source, Kind.INSTANCE, "default", null), """
                {"metadata": {"name": "web-0"}, "spec": {"workload": "web", "workloadUid": "u", "index": 0, "version": 1, "cluster": "c",
                 "clusterNamespace": "default", "clusterUid": "v", "node": "n", "resources": {"cpu": "1"}}}""");
        compare("Scale", source -> Documents.readBody(source, Verbs.Scale.class), "{\"replicas\": 3}");
        compare("CordonRequest", source -> Documents.readBody(source, Verbs.Cordon.class), "{\"node\": \"n\"}");
        compare("DrainRequest", source -> Documents.readBody(source, Verbs.Drain.class), """
                {"node": "n", "force": false, "cancel": false}""");
        compare("MoveRequest", source -> Documents.readBody(source, Verbs.Move.class), """
                {"to": "fra", "toNamespace": "team", "cancel": false}""");
        compare("UndoRequest", source -> Documents.readBody(source, Verbs.Undo.class), "{\"version\": 2}");
        compare("ClusterReport", source -> Documents.readBody(source, ClusterReport.class), """
                {"health": "Ready", "reason": "r", "room": {"total": {"cpu": "8"}, "usedByOthers": {"cpu": "1"}, "runs": ["vm"], "supports": ["jobs"],
                 "nodes": [{"name": "n", "ready": true, "total": {"cpu": "8"}, "usedByOthers": {"cpu": "1"}}]}}""");
        for (String health : List.of("Down", "Unreachable"))
            compare(
                    "ClusterReport",
                    source -> Documents.readBody(source, ClusterReport.class),
                    "{\"health\": \"" + health + "\"}");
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
