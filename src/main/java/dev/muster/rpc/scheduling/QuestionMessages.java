package dev.muster.rpc.scheduling;

import static dev.muster.rpc.scheduling.Scalars.ifGiven;

import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Fence;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Presence;
import dev.muster.core.placement.Shape;
import dev.muster.model.Feature;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Placement;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.RunKind;
import dev.muster.model.Taint;
import dev.muster.model.Where;
import dev.muster.model.WorkloadSpec;
import dev.muster.proto.scheduler.PlacementRequest;
import dev.muster.proto.scheduler.PlacementRules;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Questions to and from their messages. Reading throws {@link InvalidField}. */
final class QuestionMessages {
    private QuestionMessages() {}

    static PlacementRequest write(Inquiry.Question question) {
        Demand demand = question.demand();
        Shape shape = demand.shape();
        var message = PlacementRequest.newBuilder()
                .setNamespace(shape.namespace())
                .setWorkload(demand.workload().name())
                .setCount(demand.count())
                .setExhaustive(question.exhaustive())
                .setKind(Scalars.write(shape.runKind()))
                .putAllResources(shape.resources().asMap())
                .addAllFlavors(shape.flavors())
                .addAllHostPorts(shape.hostPorts())
                .addAllFeatures(Feature.spell(shape.features()))
                .setRules(write(shape.placement(), shape.fences()))
                .addAllReplicasInTiers(demand.presence().tiers())
                .addAllAvoided(demand.avoided())
                .addAllExcluded(demand.excluded());
        for (Map<String, Integer> level : demand.presence().levels())
            message.addReplicasInSpread(PlacementRequest.Level.newBuilder().putAllReplicas(level));
        ifGiven(demand.healthyBy(), time -> message.setHealthyByUnixNanos(Scalars.write(time)));
        return message.build();
    }

    static Inquiry.Question read(PlacementRequest message) {
        RunKind kind = Scalars.read(message.getKind());
        if (kind == null) throw new InvalidField("kind", "must be a process, a container or a vm");
        Require.between("count", message.getCount(), 0, WorkloadSpec.MAX_REPLICAS);
        List<Fence> fences = message.getRules().getBoundariesList().stream()
                .map(QuestionMessages::read)
                .toList();
        var shape = new Shape(
                message.getNamespace(),
                kind,
                Resources.of(message.getResourcesMap()).withoutZeros(),
                List.copyOf(message.getFlavorsList()),
                List.copyOf(message.getHostPortsList()),
                read(message.getRules()),
                fences,
                Feature.among(message.getFeaturesList()));
        var presence = new Presence(
                message.getReplicasInTiersList(),
                message.getReplicasInSpreadList().stream()
                        .map(PlacementRequest.Level::getReplicasMap)
                        .toList());
        var demand = new Demand(
                new Key(message.getNamespace(), message.getWorkload()),
                shape,
                message.getCount(),
                presence,
                Set.copyOf(message.getAvoidedList()),
                Set.copyOf(message.getExcludedList()),
                message.hasHealthyByUnixNanos() ? Scalars.instant(message.getHealthyByUnixNanos()) : null);
        return new Inquiry.Question(demand, message.getExhaustive());
    }

    private static PlacementRules write(Placement placement, List<Fence> fences) {
        Placement.Weights weights = placement.weights();
        var rules = PlacementRules.newBuilder()
                .setWhere(write(placement.where()))
                .setPack(placement.pack())
                .setWeights(PlacementRules.Weights.newBuilder()
                        .setPrice(weights.price())
                        .setDistance(weights.distance())
                        .setRoom(weights.room())
                        .setBalance(weights.balance()));
        for (Placement.Spread level : placement.spread())
            ifGiven(level.max(), rules.addSpreadBuilder().setBy(level.by())::setMax);
        for (Placement.Tier tier : placement.tiers())
            ifGiven(tier.max(), rules.addTiersBuilder().setWhere(write(tier.where()))::setMax);
        ifGiven(
                placement.near(),
                near -> ifGiven(
                        near.withinKm(),
                        rules.getNearBuilder().setLatitude(near.latitude()).setLongitude(near.longitude())
                                ::setWithinKm));
        for (Taint.Toleration toleration : placement.tolerations()) {
            PlacementRules.Toleration.Builder written =
                    rules.addTolerationsBuilder().setKey(toleration.key());
            ifGiven(toleration.value(), written::setValue);
            ifGiven(toleration.effect(), effect -> written.setEffect(Scalars.write(effect)));
        }
        for (Fence fence : fences)
            rules.addBoundariesBuilder()
                    .setBy(fence.by())
                    .addAllValues(fence.values())
                    .setInside(fence.inside());
        return rules.build();
    }

    private static Placement read(PlacementRules rules) {
        PlacementRules.Near near = rules.getNear();
        PlacementRules.Weights weights = rules.getWeights();
        return new Placement(
                read(rules.getWhere()),
                rules.getSpreadList().stream()
                        .map(level -> new Placement.Spread(level.getBy(), level.hasMax() ? level.getMax() : null))
                        .toList(),
                rules.getTiersList().stream()
                        .map(tier -> new Placement.Tier(read(tier.getWhere()), tier.hasMax() ? tier.getMax() : null))
                        .toList(),
                rules.hasNear()
                        ? new Placement.Near(
                                near.getLatitude(), near.getLongitude(), near.hasWithinKm() ? near.getWithinKm() : null)
                        : null,
                rules.hasWeights()
                        ? new Placement.Weights(
                                weights.getPrice(), weights.getDistance(), weights.getRoom(), weights.getBalance())
                        : null,
                rules.getPack(),
                rules.getTolerationsList().stream().map(QuestionMessages::read).toList(),
                List.of(),
                List.of(),
                Placement.WhenFull.REFUSE);
    }

    private static Taint.Toleration read(PlacementRules.Toleration message) {
        return new Taint.Toleration(
                message.getKey(), message.hasValue() ? message.getValue() : null, Scalars.read(message.getEffect()));
    }

    /** A fence goes by the same levels as a spread, which checks them. */
    private static Fence read(PlacementRules.Boundary message) {
        return new Fence(
                new Placement.Spread(message.getBy(), null).by(),
                Set.copyOf(message.getValuesList()),
                message.getInside(),
                false);
    }

    private static PlacementRules.Match write(Where where) {
        return PlacementRules.Match.newBuilder()
                .addAllCluster(where.cluster())
                .addAllRegion(where.region())
                .addAllZone(where.zone())
                .addAllCity(where.city())
                .addAllProvince(where.province())
                .addAllArea(where.area())
                .addAllCountry(where.country())
                .addAllOperator(where.operator())
                .addAllProvider(where.provider())
                .putAllLabels(where.labels())
                .addAllAnyLabel(where.anyLabel())
                .build();
    }

    private static Where read(PlacementRules.Match match) {
        return new Where(
                match.getClusterList(),
                match.getRegionList(),
                match.getZoneList(),
                match.getCityList(),
                match.getProvinceList(),
                match.getAreaList(),
                match.getCountryList(),
                match.getOperatorList(),
                match.getProviderList(),
                match.getLabelsMap(),
                match.getAnyLabelList());
    }
}
