package dev.muster.service.rest;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.client.ApiClient;
import dev.muster.client.ApiException;
import dev.muster.client.api.ClustersApi;
import dev.muster.client.api.WorkloadsApi;
import dev.muster.client.model.Capacity;
import dev.muster.client.model.Cluster;
import dev.muster.client.model.ClusterPhase;
import dev.muster.client.model.ClusterSpec;
import dev.muster.client.model.Metadata;
import dev.muster.client.model.Run;
import dev.muster.client.model.RunProcess;
import dev.muster.client.model.Workload;
import dev.muster.client.model.WorkloadSpec;
import dev.muster.testing.Eventually;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** What the lives of several kinds have in common, done with the generated Java client. */
record ClientSteps(ApiClient client, String namespace) {
    /** Selects what {@link #exercise} has labelled. */
    static final String MARKED = "client=java";

    interface Write<B, R> {
        R send(B body) throws ApiException;
    }

    /** Labels it, finds it by that label, writes back what it read, and deletes it. */
    static <R> void exercise(
            Function<R, Metadata> metadata,
            Callable<R> get,
            Write<Object, R> patch,
            Write<R, R> put,
            List<Callable<List<R>>> lists,
            Eventually.Check delete)
            throws Exception {
        Metadata first = metadata.apply(get.call());
        patch.send(Map.of("metadata", Map.of("labels", Map.of("client", "java"))));
        for (Callable<List<R>> list : lists)
            assertThat(list.call()).map(metadata).map(Metadata::getUid).containsExactly(first.getUid());

        Metadata rewritten = metadata.apply(put.send(get.call()));
        assertThat(rewritten.getLabels()).containsEntry("client", "java");
        assertThat(rewritten.getGeneration())
                .as("the client lost or added nothing")
                .isEqualTo(first.getGeneration());

        delete.run();
        eventually(() -> assertThat(lists.get(0).call()).isEmpty());
    }

    void startCluster(String name) throws ApiException {
        var api = new ClustersApi(client);
        var spec = new ClusterSpec()
                .provider("fake")
                .capacity(new Capacity().cpu("4").memory("8Gi"));
        api.createCluster(namespace, new Cluster().metadata(named(name)).spec(spec), null, null);
        eventually(() -> assertThat(api.getCluster(namespace, name).getStatus().getPhase())
                .isEqualTo(ClusterPhase.READY));
    }

    void startWorkload(String name, Run run) throws ApiException {
        startCluster(name);
        var api = new WorkloadsApi(client);
        api.createWorkload(
                namespace,
                new Workload()
                        .metadata(named(name))
                        .spec(new WorkloadSpec().replicas(1).run(run)),
                null,
                null);
        eventually(() -> assertThat(api.getWorkload(namespace, name).getStatus().getReady())
                .isEqualTo(1));
    }

    static Metadata named(String name) {
        return new Metadata().name(name);
    }

    static Run process() {
        return new Run().process(new RunProcess().command(List.of("serve")));
    }
}
