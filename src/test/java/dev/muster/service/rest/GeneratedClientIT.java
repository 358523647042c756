package dev.muster.service.rest;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.muster.client.ApiClient;
import dev.muster.client.ApiException;
import dev.muster.client.api.ClustersApi;
import dev.muster.client.api.EventsApi;
import dev.muster.client.api.FleetApi;
import dev.muster.client.api.InstancesApi;
import dev.muster.client.api.WorkloadsApi;
import dev.muster.client.model.AppliedItem;
import dev.muster.client.model.Capacity;
import dev.muster.client.model.Cluster;
import dev.muster.client.model.ClusterPhase;
import dev.muster.client.model.ClusterSpec;
import dev.muster.client.model.CordonRequest;
import dev.muster.client.model.ErrorCode;
import dev.muster.client.model.Event;
import dev.muster.client.model.EventType;
import dev.muster.client.model.FieldError;
import dev.muster.client.model.Instance;
import dev.muster.client.model.InstancePhase;
import dev.muster.client.model.Kind;
import dev.muster.client.model.Metadata;
import dev.muster.client.model.Needs;
import dev.muster.client.model.Portion;
import dev.muster.client.model.Problem;
import dev.muster.client.model.Rollout;
import dev.muster.client.model.Run;
import dev.muster.client.model.RunProcess;
import dev.muster.client.model.Scale;
import dev.muster.client.model.Workload;
import dev.muster.client.model.WorkloadSpec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Uses the packaged server through nothing but the client that openapi-generator makes from {@code openapi.yaml}. */
class GeneratedClientIT {
    @RegisterExtension
    final SharedServer server = new SharedServer();

    private final ApiClient client = new ApiClient();

    @Test
    void registersAClusterRunsAWorkloadAndReadsAnError() throws Exception {
        client.updateBaseUri(server.process().url());
        client.setRequestInterceptor(request ->
                request.header("Authorization", "Bearer " + server.process().token()));
        var clusters = new ClustersApi(client);
        var workloads = new WorkloadsApi(client);
        var instances = new InstancesApi(client);
        String namespace = server.namespace();

        clusters.createCluster(
                namespace,
                new Cluster()
                        .metadata(new Metadata().name("ams"))
                        .spec(new ClusterSpec()
                                .provider("fake")
                                .capacity(new Capacity().cpu("4").memory("8Gi"))),
                null,
                null);
        eventually(() -> assertThat(
                        clusters.getCluster(namespace, "ams").getStatus().getPhase())
                .isEqualTo(ClusterPhase.READY));

        var spec = new WorkloadSpec()
                .replicas(2)
                .rollout(new Rollout().maxSurge(new Portion("50%")).maxUnavailable(new Portion(1)))
                .run(new Run().process(new RunProcess().command(List.of("serve"))))
                .resources(new Needs().cpu("500m"));
        workloads.createWorkload(
                namespace,
                new Workload().metadata(new Metadata().name("web")).spec(spec),
                null,
                UUID.randomUUID().toString());
        eventually(() -> assertThat(
                        workloads.getWorkload(namespace, "web").getStatus().getReady())
                .isEqualTo(2));
        List<Instance> running = instances
                .listInstances(namespace, null, null, null, InstancePhase.RUNNING, "web", null)
                .getItems();
        assertThat(running)
                .extracting(instance -> instance.getSpec().getCluster())
                .containsExactly("ams", "ams");
        assertThat(instances.getInstanceLogs(
                        namespace, running.get(0).getMetadata().getName(), 10))
                .isNotBlank();

        Problem full =
                problemOf(() -> workloads.scaleWorkload(namespace, "web", new Scale().replicas(100), null, null, null));
        assertThat(full.getCode()).isEqualTo(ErrorCode.NO_ROOM);
        assertThat(full.getDetail()).contains("cpu");
        assertThat(full.getRemedy()).isNotBlank();
        Problem invalid = problemOf(() ->
                workloads.patchWorkload(namespace, "web", Map.of("spec", Map.of("replicas", -1)), null, null, null));
        assertThat(invalid.getErrors()).extracting(FieldError::getPath).containsExactly("spec.replicas");

        Workload read = workloads.getWorkload(namespace, "web");
        assertThat(read.getSpec().getRollout().getMaxSurge().getString()).isEqualTo("50%");
        assertThat(read.getSpec().getRollout().getMaxUnavailable().getInteger()).isEqualTo(1);
        assertThat(workloads
                        .explainWorkload(namespace, "web")
                        .getCandidates()
                        .get(0)
                        .getCluster())
                .isEqualTo("ams");
        assertThat(clusters.cordonCluster(namespace, "ams", null, null, null, new CordonRequest())
                        .getStatus()
                        .getCordons())
                .hasSize(1);
        assertThat(workloads
                        .putWorkload(namespace, "web", read, null, null, null)
                        .getMetadata()
                        .getGeneration())
                .isEqualTo(1);
        assertThat(new FleetApi(client)
                        .apply(
                                client.getObjectMapper().writeValueAsString(read),
                                null,
                                null,
                                null,
                                null,
                                null,
                                null,
                                null)
                        .getItems())
                .extracting(AppliedItem::getResult)
                .containsExactly(AppliedItem.ResultEnum.UNCHANGED);
        assertThat(workloads
                        .listWorkloadEndpoints(namespace, "web", null, null, null)
                        .getEndpointList()
                        .getRevision())
                .isPositive();
        assertThat(new EventsApi(client)
                        .listEvents(null, null, Kind.WORKLOAD, namespace, "web")
                        .getItems())
                .extracting(Event::getType)
                .contains(EventType.WORKLOAD_READY);
        assertThat(workloads
                        .deleteWorkloadWithHttpInfo(namespace, "web", null, null, null, true)
                        .getStatusCode())
                .isEqualTo(204);
    }

    private Problem problemOf(ThrowingCallable call) throws IOException {
        ApiException refusal = catchThrowableOfType(ApiException.class, call);
        Problem problem = client.getObjectMapper().readValue(refusal.getResponseBody(), Problem.class);
        assertThat(problem.getStatus()).isEqualTo(refusal.getCode());
        return problem;
    }
}
