package dev.muster.format;

import dev.muster.model.Autoscale;
import dev.muster.model.Default;
import dev.muster.model.Require;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The documents of Stratos that stand for no resource. Two are equal if they mean the same. */
sealed interface StratosPolicy {
    String id();

    /** Warns of what cannot be honoured, and leaves it out. */
    StratosPolicy honoured(StratosNotes notes);

    record Autoscaling(
            String id,
            @Nullable String displayName,
            @Nullable String description,
            Thresholds loadThresholds) implements StratosPolicy {
        private static final Duration SCALE_DOWN_AFTER = Duration.ofMinutes(5);

        record Threshold(@Default("0") double threshold) {
            Threshold {
                Require.that(threshold >= 0, "threshold", "must be 0, for none, or more");
            }

            @Nullable
            Double target() {
                return threshold == 0 ? null : threshold;
            }
        }

        record Thresholds(
                @Default("{}") Threshold requestsInFlight,
                @Default("{}") Threshold memoryConsumption,
                @Default("{}") Threshold loadAverage) {}

        @Override
        public Autoscaling honoured(StratosNotes notes) {
            if (hasTarget())
                notes.made(
                        Map.of(
                                "cpu", "loadThresholds.loadAverage.threshold",
                                "memory", "loadThresholds.memoryConsumption.threshold",
                                "requestsInFlight", "loadThresholds.requestsInFlight.threshold"),
                        this::toAutoscale);
            else notes.warn("loadThresholds", "has no threshold, so the parts with this policy are not autoscaled");
            return new Autoscaling(id, null, null, loadThresholds);
        }

        boolean hasTarget() {
            return Stream.of(
                            loadThresholds.requestsInFlight(),
                            loadThresholds.memoryConsumption(),
                            loadThresholds.loadAverage())
                    .anyMatch(each -> each.target() != null);
        }

        Autoscale toAutoscale() {
            return new Autoscale(
                    null,
                    null,
                    loadThresholds.loadAverage().target(),
                    loadThresholds.memoryConsumption().target(),
                    loadThresholds.requestsInFlight().target(),
                    Map.of(),
                    SCALE_DOWN_AFTER);
        }
    }

    record Deployment(String id, @Nullable String description, List<Share> networkPartitions) implements StratosPolicy {
        enum Algorithm {
            ONE_AFTER_ANOTHER,
            ROUND_ROBIN,
            WEIGHTED_ROUND_ROBIN
        }

        /** What the policy takes of one network partition. With no partitions, all that it has. */
        record Share(String id, @Default("oneAfterAnother") Algorithm partitionAlgo, List<Limit> partitions) {
            Share {
                Require.name("id", id);
                Require.distinct("partitions", partitions, "id", Limit::id);
            }
        }

        record Limit(String id, @Nullable Integer partitionMax) {
            Limit {
                Require.name("id", id);
                Require.that(partitionMax == null || partitionMax >= 0, "partitionMax", "must be 0 or more");
            }
        }

        public Deployment {
            Require.that(!networkPartitions.isEmpty(), "networkPartitions", "must have a network partition");
            Require.distinct("networkPartitions", networkPartitions, "id", Share::id);
        }

        @Override
        public Deployment honoured(StratosNotes notes) {
            for (int i = 0; i < networkPartitions.size(); i++) {
                if (networkPartitions.get(i).partitionAlgo() == Algorithm.WEIGHTED_ROUND_ROBIN)
                    notes.at("networkPartitions", i)
                            .warn("partitionAlgo", "is taken as round-robin, with equal weights");
            }
            return new Deployment(id, null, networkPartitions);
        }
    }

    /** An application policy: the order in which an application takes up its network partitions. */
    record Bursting(
            String id,
            @Nullable String description,
            @Default("oneAfterAnother") Order algorithm,
            List<String> networkPartitions,
            List<StratosProperty> properties)
            implements StratosPolicy {
        private static final String GROUPS = "networkPartitionGroups";

        enum Order {
            ONE_AFTER_ANOTHER,
            ALL_AT_ONCE
        }

        public Bursting {
            Require.that(!networkPartitions.isEmpty(), "networkPartitions", "must name a network partition");
        }

        @Override
        public Bursting honoured(StratosNotes notes) {
            var kept = new ArrayList<StratosProperty>();
            for (int i = 0; i < properties.size(); i++) {
                StratosProperty property = properties.get(i);
                if (!property.is(GROUPS) || algorithm == Order.ALL_AT_ONCE) property.ignore(notes.at("properties", i));
                else if (!property.value().isEmpty()) kept.add(property);
            }
            var policy = new Bursting(id, null, algorithm, networkPartitions, kept);
            policy.stages().stream()
                    .flatMap(List::stream)
                    .filter(name -> !networkPartitions.contains(name))
                    .findFirst()
                    .ifPresent(name -> notes.error(
                            "properties",
                            "has %s in %s, but networkPartitions does not; add it there"
                                    .formatted(Wording.quoted(name), GROUPS)));
            return policy;
        }

        /** The network partitions of one stage are used at once. In the property, ',' parts stages and '|' their members. */
        List<List<String>> stages() {
            if (algorithm == Order.ALL_AT_ONCE) return List.of(networkPartitions);
            if (properties.isEmpty())
                return networkPartitions.stream().map(List::of).toList();
            return Stream.of(properties.get(properties.size() - 1).value().split(",", -1))
                    .map(stage -> Stream.of(stage.split("\\|", -1))
                            .map(String::strip)
                            .filter(name -> !name.isEmpty())
                            .toList())
                    .toList();
        }
    }

    record Network(
            String id,
            @Nullable String description,
            @Nullable Node provider,
            List<Partition> partitions) implements StratosPolicy {
        record Partition(String id, @Nullable String description, List<StratosProperty> property) {
            Partition {
                Require.name("id", id);
            }
        }

        public Network {
            Require.distinct("partitions", partitions, "id", Partition::id);
        }

        @Override
        public Network honoured(StratosNotes notes) {
            notes.ignore("provider", provider, "each cluster has a provider of its own");
            var bare = new ArrayList<Partition>();
            for (int i = 0; i < partitions.size(); i++) {
                Partition partition = partitions.get(i);
                for (int j = 0; j < partition.property().size(); j++)
                    notes.at("partitions", i)
                            .at("property", j)
                            .warn(
                                    "",
                                    "%s is ignored: the partition is the clusters with the label %s"
                                            .formatted(
                                                    Wording.quoted(partition
                                                            .property()
                                                            .get(j)
                                                            .name()),
                                                    partition.id()));
                bare.add(new Partition(partition.id(), null, List.of()));
            }
            return new Network(id, null, null, bare);
        }
    }
}
