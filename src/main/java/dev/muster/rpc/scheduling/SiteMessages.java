package dev.muster.rpc.scheduling;

import static dev.muster.rpc.scheduling.Scalars.ifGiven;

import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Cordon;
import dev.muster.model.Feature;
import dev.muster.model.Health;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Location;
import dev.muster.model.Metadata;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Taint;
import dev.muster.proto.scheduler.InstanceKind;
import dev.muster.proto.scheduler.PoolCluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sites to and from their messages, which hold only what placement reads. Reading throws {@link InvalidField}. */
final class SiteMessages {
    private SiteMessages() {}

    static PoolCluster write(Site site) {
        Metadata metadata = site.cluster().metadata();
        ClusterSpec spec = site.cluster().spec();
        ClusterStatus status = site.cluster().status();
        var message = PoolCluster.newBuilder()
                .setUid(metadata.uid())
                .setNamespace(metadata.namespace())
                .setName(metadata.name())
                .putAllLabels(metadata.labels())
                .addAllSharedWith(spec.sharedWith())
                .addAllHostAccess(spec.hostAccess())
                .setProvider(spec.provider())
                .addAllZones(spec.zones())
                .setCordoned(status.isCordoned(null))
                .putAllLimit(site.limit().asMap())
                .putAllFree(site.free().asMap())
                .setInstances(site.instances())
                .addAllSupports(Feature.spell(
                        Feature.ALL.stream().filter(status::supports).toList()));
        ifGiven(spec.location(), location -> message.setLocation(write(location)));
        ifGiven(spec.region(), message::setRegion);
        ifGiven(spec.serviceAccount(), message::setServiceAccount);
        ifGiven(spec.operator(), message::setOperator);
        ifGiven(spec.price(), message::setPrice);
        ifGiven(status.health().since(), since -> message.setHealthySinceUnixNanos(Scalars.write(since)));
        ifGiven(site.nodes(), nodes -> message.setNodes(write(nodes)));
        for (Taint taint : spec.taints()) {
            message.addTaints(PoolCluster.ClusterTaint.newBuilder()
                    .setKey(taint.key())
                    .setValue(taint.value())
                    .setEffect(Scalars.write(taint.effect())));
        }
        for (RunKind kind : status.room() == null
                ? List.of(RunKind.values())
                : status.room().runs()) message.addRuns(Scalars.write(kind));
        return message.build();
    }

    static Site read(PoolCluster message) {
        Require.name("uid", message.getUid());
        var metadata = new Metadata(
                message.getName(),
                message.getNamespace(),
                message.getLabelsMap(),
                Map.of(),
                message.getUid(),
                0,
                0,
                null);
        List<Site.NodeRoom> nodes = !message.hasNodes()
                ? null
                : message.getNodes().getItemsList().stream()
                        .map(node -> new Site.NodeRoom(
                                node.getName(),
                                Resources.of(node.getFreeMap()),
                                List.copyOf(node.getPortsList()),
                                new Room.Gaps(kinds(node.getCannotRunList()), Feature.among(node.getLacksList()))))
                        .toList();
        return new Site(
                new Cluster(metadata, spec(message), status(message)),
                Resources.of(message.getLimitMap()),
                Resources.of(message.getFreeMap()),
                message.getInstances(),
                nodes);
    }

    private static ClusterSpec spec(PoolCluster message) {
        List<Taint> taints = message.getTaintsList().stream()
                .map(taint -> new Taint(
                        taint.getKey(),
                        taint.getValue(),
                        Objects.requireNonNullElse(Scalars.read(taint.getEffect()), Taint.Effect.NO_SCHEDULE)))
                .toList();
        return new ClusterSpec(
                message.getProvider(),
                null,
                null,
                message.hasLocation() ? read(message.getLocation()) : null,
                message.hasRegion() ? message.getRegion() : null,
                message.getZonesList(),
                message.hasOperator() ? message.getOperator() : null,
                message.hasPrice() ? message.getPrice() : null,
                Resources.NONE,
                null,
                null,
                null,
                null,
                message.getSharedWithList(),
                message.getHostAccessList(),
                taints,
                null,
                message.hasServiceAccount()
                        ? new KubernetesSpec(
                                KubernetesSpec.DEFAULT.namespace(),
                                message.getServiceAccount(),
                                null,
                                KubernetesSpec.DEFAULT.publicService())
                        : null,
                null,
                null,
                null,
                null);
    }

    private static ClusterStatus status(PoolCluster message) {
        Instant since = message.hasHealthySinceUnixNanos() ? Scalars.instant(message.getHealthySinceUnixNanos()) : null;

        return ClusterStatus.NEW
                .withLifecycle(false, message.getCordoned() ? List.of(new Cordon(null, false)) : List.of())
                .withHealth(new Health(Health.State.READY, "", since, false))
                .withRoom(new Room(
                        Resources.NONE,
                        Resources.NONE,
                        List.of(),
                        kinds(message.getRunsList()),
                        null,
                        Feature.among(message.getSupportsList())));
    }

    private static List<RunKind> kinds(List<InstanceKind> written) {
        return written.stream()
                .map(kind -> Scalars.read(kind))
                .filter(Objects::nonNull)
                .toList();
    }

    private static PoolCluster.Nodes write(List<Site.NodeRoom> nodes) {
        var message = PoolCluster.Nodes.newBuilder();
        for (Site.NodeRoom node : nodes) {
            message.addItems(PoolCluster.Node.newBuilder()
                    .setName(node.name())
                    .putAllFree(node.free().asMap())
                    .addAllPorts(node.ports())
                    .addAllCannotRun(node.lacks().runs().stream()
                            .map(kind -> Scalars.write(kind))
                            .toList())
                    .addAllLacks(Feature.spell(node.lacks().features())));
        }
        return message.build();
    }

    private static PoolCluster.Site write(Location location) {
        var message = PoolCluster.Site.newBuilder();
        ifGiven(location.city(), message::setCity);
        ifGiven(location.province(), message::setProvince);
        ifGiven(location.area(), message::setArea);
        ifGiven(location.country(), message::setCountry);
        ifGiven(location.latitude(), message::setLatitude);
        ifGiven(location.longitude(), message::setLongitude);
        return message.build();
    }

    private static Location read(PoolCluster.Site message) {
        return new Location(
                message.hasCity() ? message.getCity() : null,
                message.hasProvince() ? message.getProvince() : null,
                message.hasArea() ? message.getArea() : null,
                message.hasCountry() ? message.getCountry() : null,
                message.hasLatitude() ? message.getLatitude() : null,
                message.hasLongitude() ? message.getLongitude() : null);
    }
}
