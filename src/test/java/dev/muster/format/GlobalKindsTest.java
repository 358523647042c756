package dev.muster.format;

import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.read;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resource;
import java.util.List;
import org.junit.jupiter.api.Test;

class GlobalKindsTest {
    private static final String BARE = "apiVersion: muster/v1\nkind: %s\nmetadata: {name: north%s}\n";

    @Test
    void theyNeedOnlyANameAndShowNoNamespace() {
        for (String kind : List.of("Scheduler", "Namespace")) {
            Resource resource = resource(BARE.formatted(kind, ""));
            assertThat(resource.key()).isEqualTo(Key.global("north"));
            assertThat(Json.show(resource)).doesNotContain("\"namespace\"");
            assertThat(resource(BARE.formatted(kind, ", namespace: ''"))).isEqualTo(resource);
        }
    }

    @Test
    void aNamespaceIsRefusedEvenIfItIsTheDefault() {
        for (String namespace : List.of("default", "team"))
            assertThat(error(read(BARE.formatted("Scheduler", ", namespace: " + namespace))))
                    .isEqualTo("3:36 metadata.namespace must be left out, because a Scheduler is in no namespace");
    }

    @Test
    void anEmptyBodyTakesAllFromTheRoute() {
        assertThat(taken(Documents.readOne(source(""), Kind.NAMESPACE, Key.NO_NAMESPACE, "north"))
                        .resource())
                .isEqualTo(resource(BARE.formatted("Namespace", "")));
    }

    @Test
    void aBodyOfAnotherKindIsToldOnlyThat() {
        assertThat(error(Documents.readOne(source(WORKLOAD), Kind.SCHEDULER, Key.NO_NAMESPACE, null)))
                .contains("kind is \"Workload\", but the URL says \"Scheduler\"");
        assertThat(error(Documents.readOne(source(BARE.formatted("Scheduler", "")), Kind.WORKLOAD, "team", null)))
                .contains("kind is \"Scheduler\", but the URL says \"Workload\"");
    }

    @Test
    void aPatchChangesAQuotaAndCannotAddANamespace() {
        Resource before = resource(BARE.formatted("Namespace", "") + "spec: {quota: {cpu: 2, instances: 5}}");
        assertThat(taken(MergePatch.apply(before, "{\"spec\": {\"quota\": {\"cpu\": null, \"memory\": \"1Gi\"}}}")))
                .isEqualTo(resource(BARE.formatted("Namespace", "") + "spec: {quota: {memory: 1Gi, instances: 5}}"));
        assertThat(error(MergePatch.apply(before, "{\"metadata\": {\"namespace\": \"a\"}}")))
                .contains("is in no namespace");
    }

    @Test
    void aSchedulersAddressIsAHostAndAPort() {
        assertThat(error(read(BARE.formatted("Scheduler", "") + "spec: {address: 'http://example.org:1'}")))
                .contains("spec.address must be HOST:PORT with no scheme");
    }
}
