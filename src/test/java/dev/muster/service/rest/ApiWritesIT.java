package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.header;
import static dev.muster.service.rest.SharedServer.multipart;
import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.service.rest.SharedServer.workload;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Apply, and the conventions that all writes share, on the packaged server. */
@Tag("backends")
class ApiWritesIT {
    private static final String EXTERNAL = "{'metadata': {'name': 'ams'}, 'spec': {'provider': 'external'}}";
    private static final String APPLY = "/api/v1/apply";

    @RegisterExtension
    final SharedServer api = new SharedServer();

    @Test
    void ifMatchFollowsUidAndGeneration() {
        String first = header(api.send("PUT", "clusters/ams", EXTERNAL), "ETag");
        api.await("clusters/ams", "/status/phase", "Ready");
        assertThat(header(api.get("clusters/ams"), "ETag")).isEqualTo(first);
        String second =
                header(api.send("PATCH", "clusters/ams", "{'spec': {'region': 'eu'}}", "If-Match", first), "ETag");

        for (String stale : List.of(first, "W/" + second, "\"other\"")) {
            refused(api.send("PUT", "clusters/ams", EXTERNAL, "If-Match", stale), 412, "PreconditionFailed");
        }
        refused(api.send("DELETE", "clusters/ams", null, "If-Match", first), 412, "PreconditionFailed");
        assertThat(api.send("DELETE", "clusters/ams", null, "If-Match", first + ", " + second)
                        .status())
                .isEqualTo(204);
        refused(api.send("PUT", "clusters/ams", EXTERNAL, "If-Match", "*"), 412, "PreconditionFailed");
        api.send("PUT", "clusters/ams", EXTERNAL).ok();
        refused(api.send("PATCH", "clusters/ams", "{}", "If-Match", first), 412, "PreconditionFailed");
        api.send("PATCH", "clusters/ams", "{}", "If-Match", "*").ok();
    }

    @Test
    void aDryRunAnswersAsUsualAndStoresNothing() {
        api.send("PUT", "workloads/idle", workload("idle", 0)).ok();
        JsonNode before = api.get("workloads/idle").ok();

        assertThat(api.send("POST", "clusters?dryRun=true", EXTERNAL).status()).isEqualTo(201);
        assertThat(api.send("PUT", "clusters/ams?dryRun", EXTERNAL).status()).isEqualTo(201);
        assertThat(api.send("POST", APPLY + "?dryRun=true", api.clusterDocument("dry", "{}"))
                        .ok()
                        .findValuesAsText("result"))
                .containsExactly("created");
        assertThat(api.send("PATCH", "workloads/idle?dryRun=true", "{'metadata': {'labels': {'a': 'b'}}}")
                        .ok()
                        .at("/metadata/labels/a")
                        .asText())
                .isEqualTo("b");
        refused(api.send("POST", "workloads/idle/scale?dryRun=true", "{'replicas': 1}"), 409, "NoRoom");
        assertThat(api.send("DELETE", "workloads/idle?dryRun=true", null).status())
                .isEqualTo(204);

        assertThat(api.names("clusters")).isEmpty();
        assertThat(api.get("workloads/idle").ok()).isEqualTo(before);
    }

    @Test
    void aWriteRepeatedWithItsKeyTakesEffectOnce() {
        String[] key = {"Idempotency-Key", UUID.randomUUID().toString()};
        Api.Answer first = api.send("POST", "clusters", EXTERNAL, key);
        api.send("DELETE", "clusters/ams", null);
        Api.Answer repeat = api.send("POST", "clusters", EXTERNAL, key);

        assertThat(repeat.status()).isEqualTo(201);
        assertThat(repeat.json().at("/metadata/uid")).isEqualTo(first.json().at("/metadata/uid"));
        assertThat(api.names("clusters")).isEmpty();
        refused(api.send("POST", "clusters", EXTERNAL.replace("ams", "fra"), key), 422, "IdempotencyKeyReused");
        refused(api.send("PUT", "clusters/ams", EXTERNAL, key), 422, "IdempotencyKeyReused");
    }

    @Test
    void aMultipartApplyIsTheSameRequestUnderAnotherBoundary() {
        String key = UUID.randomUUID().toString();
        for (String boundary : List.of("first", "second")) {
            JsonNode applied = api.send(
                            "POST",
                            APPLY,
                            multipart(
                                    boundary,
                                    "a.yaml",
                                    api.clusterDocument("a", "{}"),
                                    "b.yaml",
                                    api.clusterDocument("b", "{}"),
                                    "empty.yaml",
                                    ""),
                            "Content-Type",
                            "multipart/form-data; boundary=" + boundary,
                            "Idempotency-Key",
                            key)
                    .ok();
            assertThat(applied.findValuesAsText("result")).containsExactly("created", "created");
            assertThat(applied.get("warnings").toString()).contains("empty.yaml");
        }
    }

    @Test
    void applyGoesInDependencyOrderAndAnswersForEachDocument() {
        String workloads = """
                {apiVersion: muster/v1, kind: Workload, metadata: {name: %s, namespace: %s},
                 spec: {run: {process: {command: [serve]}}, resources: {cpu: %d}}}
                ---
                """;
        String fits = workloads.formatted("fits", api.namespace(), 1) + api.clusterDocument("c", "{}");
        assertThat(api.send("POST", APPLY, fits, "Content-Type", "application/x-www-form-urlencoded")
                        .ok()
                        .findValuesAsText("result"))
                .containsExactly("created", "created");

        Api.Answer partly = api.send(
                "POST",
                APPLY,
                workloads.formatted("huge", api.namespace(), 99) + fits.replace("labels: {}", "labels: {a: b}"));
        assertThat(partly.status()).isEqualTo(409);
        assertThat(partly.json().findValuesAsText("result")).containsExactly("refused", "unchanged", "changed");
        assertThat(partly.json().at("/items/0/problem/code").asText()).isEqualTo("NoRoom");
    }

    @Test
    void warningsComeAsHeaders() {
        Api.Answer answer =
                api.send("PUT", "clusters/pinned", "{'spec': {'provider': 'external', 'homeScheduler': 'nowhere'}}");
        assertThat(answer.status()).isEqualTo(201);
        assertThat(header(answer, "Warning")).startsWith("299 - \"").contains("nowhere");
    }
}
