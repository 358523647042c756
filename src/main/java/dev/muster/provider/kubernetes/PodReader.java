package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Berth;
import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Usage;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.objects.Amounts;
import dev.muster.provider.kubernetes.objects.InstancePod;
import dev.muster.provider.kubernetes.objects.Manifests;
import dev.muster.provider.kubernetes.objects.Mark;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the output and the usage of instances.
 *
 * @param pods by the instance's label
 */
record PodReader(ApiServer api, Paths paths, Ref cluster, Map<String, InstancePod> pods) {
    private static final long MOST_BYTES = 4 * Bytes.MIB;

    /** The copy has no finished pods, so those of a job are asked for. */
    Future<Outcome<String>> logs(Berth berth, int lines) {
        InstancePod pod = pods.get(Mark.label(berth.uid()));
        if (pod != null && !pod.node().isEmpty()) return logs(berth, pod, lines);
        return api.list(paths.pods(), Mark.selectingOn(cluster.uid(), berth.uid()))
                .map(all -> InstancePod.latest(InstancePod.among(all).stream()
                        .filter(one -> !one.node().isEmpty())
                        .toList()))
                .compose(latest ->
                        latest.isPresent() ? logs(berth, latest.get(), lines) : none(berth, "it has no pod on a node"));
    }

    private Future<Outcome<String>> logs(Berth berth, InstancePod pod, int lines) {
        return api.text("%s/%s/log?container=%s&tailLines=%s&limitBytes=%s"
                        .formatted(paths.pods(), pod.name(), Manifests.CONTAINER, lines, MOST_BYTES))
                .<Outcome<String>>map(Outcome.Ok::new)
                .recover(cause -> Declined.with(cause, Declined.BAD_REQUEST, Declined.NOT_FOUND)
                        ? none(berth, ((Declined) cause).words())
                        : Future.failedFuture(
                                cause instanceof Declined declined ? new IOException(declined.words()) : cause));
    }

    /** Many clusters run no metrics server, and a role need not allow it. */
    Future<List<Usage>> usage(List<Berth> berths) {
        var uidsByPod = new HashMap<String, String>();
        for (Berth berth : berths) {
            InstancePod pod = pods.get(Mark.label(berth.uid()));
            if (pod != null && !pod.leaving()) uidsByPod.put(pod.name(), berth.uid());
        }
        if (uidsByPod.isEmpty()) return Future.succeededFuture(List.of());
        return api.get(paths.metrics() + "?labelSelector=" + ApiServer.encode(Mark.ANY))
                .map(list -> usages(list, uidsByPod))
                .recover(Declined.meaning(List.of(), Declined.NOT_FOUND, Declined.FORBIDDEN, Declined.UNAVAILABLE));
    }

    private static List<Usage> usages(JsonNode list, Map<String, String> uidsByPod) {
        var usages = new ArrayList<Usage>();
        for (JsonNode measured : list.path("items")) {
            String uid = uidsByPod.get(measured.at("/metadata/name").asText());
            if (uid == null) continue;
            Resources used = measured.path("containers")
                    .valueStream()
                    .map(container -> Amounts.of(container.path("usage")))
                    .reduce(Resources.NONE, Resources::plus);
            usages.add(new Usage(uid, new Cpu(used.get(Resources.CPU)), new Bytes(used.get(Resources.MEMORY))));
        }
        return usages;
    }

    private static Future<Outcome<String>> none(Berth berth, String why) {
        return Future.succeededFuture(new Outcome.Refused<>(new Problem(
                ErrorCode.NOT_FOUND,
                "Kubernetes has no logs of %s: %s.".formatted(berth.instance().name(), why),
                "See `muster describe instance %s`, and try again once it has started."
                        .formatted(berth.instance().key().arguments()))));
    }
}
