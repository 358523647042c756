package dev.muster.core.workload;

import dev.muster.core.fleet.Coverage;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Fit;
import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ErrorCode;
import dev.muster.model.Failover;
import dev.muster.model.Instance;
import dev.muster.model.Problem;
import dev.muster.model.Volume;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where a workload with {@code per: cluster} or {@code per: node} should be. No scheduler is asked: there is nothing to choose.
 *
 * @param wanted replicas, over the whole fleet
 * @param unserved the posts that have too many or too few
 */
record Posts(int wanted, List<Post> unserved) {
    private static final int NAMED = 3;

    private record Terms(String uid, Shape shape, int replicas) {}

    static Posts of(Situation situation, Workload workload, Shape shape) {
        Fleet fleet = situation.fleet();
        Coverage coverage = Objects.requireNonNullElseGet(fleet.coverages().get(workload.key()), Coverage::new);
        coverage.judgeBy(new Terms(workload.uid(), shape, workload.wanted()), fleet.clusters());
        var unserved = new ArrayList<Post>();
        int wanted = 0;
        for (String uid : coverage.takeUnsettled()) {
            List<Post> posts = fleet.cluster(uid)
                    .map(cluster -> Post.on(situation, workload, shape, cluster))
                    .orElse(List.of());
            int here = posts.stream().mapToInt(Post::wanted).sum();
            if (posts.stream().allMatch(Post::isServed)) {
                coverage.settle(uid, here);
            } else {
                coverage.unsettle(uid);
                posts.stream().filter(post -> !post.isServed()).forEach(unserved::add);
                wanted += here;
            }
        }
        return new Posts(wanted + coverage.wantedOnSettled(), unserved);
    }

    /** The refusal, if clusters that are Ready could not hold their share. This is a pass over all of them. */
    static Optional<Problem> shortage(Situation situation, Workload workload, boolean grows) {
        Fleet fleet = situation.fleet();
        Shape shape = Shape.of(workload, workload.currentVersion(), Neighbourhood.fences(fleet, workload));
        var lacking = new ArrayList<Spot>();
        for (Cluster cluster : fleet.clusters()) {
            List<Instance> own = fleet.instancesOn(cluster).stream()
                    .filter(instance -> instance.spec().workloadUid().equals(workload.uid()))
                    .toList();
            Site site = fleet.siteWithout(cluster.uid(), own).orElse(null);
            if (site == null) continue;
            Filter broken = Constraints.broken(shape, cluster);
            if (broken != null && broken != Filter.UNSUPPORTED) continue;
            for (Post post : Post.on(situation, workload, shape, cluster)) {
                List<Site.NodeRoom> nodes = site.onNode(post.node()).nodes();
                if (nodes != null && nodes.isEmpty()) continue;
                int seated = 0;
                for (Seat seat;
                        broken == null
                                && seated < post.wanted()
                                && (seat = Fit.seat(shape, site.onNode(post.node()))) != null;
                        seated++) site = site.with(seat);
                if (seated < post.wanted() && (grows || post.held().size() < post.wanted())) lacking.add(post.spot());
            }
        }
        if (lacking.isEmpty()) return Optional.empty();
        return Optional.of(new Problem(
                ErrorCode.NO_ROOM,
                "Workload %s cannot be placed everywhere that it matches: %s"
                        .formatted(workload.key(), describe(fleet, shape, lacking)),
                "Put that right, ask for less, or narrow placement.where. Or set placement.whenFull to wait."));
    }

    /** The latest to come go first. */
    Set<Integer> surplus() {
        return unserved.stream()
                .flatMap(post -> post.held().stream().skip(post.wanted()))
                .collect(Collectors.toSet());
    }

    /** A replica whose data are at a post gets its index back. Any other takes one that has neither instance nor data. */
    List<Vacancy> missing(Roster roster, Waves waves, int most) {
        Fleet fleet = roster.situation().fleet();
        Workload workload = roster.workload();
        var vacancies = new ArrayList<Vacancy>();
        var claimed = new HashSet<Integer>();
        int fresh = 0;
        for (Post post : unserved) {
            if (post.cluster().phase() != ClusterPhase.READY) continue;
            // A volume that names no node suits every post of its cluster, and a replica may have several.
            Iterator<Volume> data = unusedData(roster, post).stream()
                    .filter(volume -> claimed.add(volume.spec().index()))
                    .iterator();
            int version = versionFor(workload, waves.isOpen(post.cluster()));
            for (int left = post.openings(); left > 0 && vacancies.size() < most; left--) {
                if (data.hasNext()) {
                    Volume volume = data.next();
                    vacancies.add(Vacancy.missing(
                            volume.spec().index(),
                            false,
                            version,
                            post.node() == null
                                    ? Spot.of(volume)
                                    : new Spot(post.cluster().key(), post.node(), volume)));
                    continue;
                }
                while (!fleet.replicasOf(workload).at(fresh).isEmpty()
                        || !fleet.volumes().ofReplica(workload.key(), fresh).isEmpty()) fresh++;
                vacancies.add(Vacancy.missing(fresh++, false, version, post.spot()));
            }
        }
        return vacancies;
    }

    /** Of the posts that are offline. One that has only just been registered is no obstacle yet. */
    Optional<Wait> offline(Roster roster) {
        List<Spot> spots = unserved.stream()
                .filter(post -> post.cluster().phase() != ClusterPhase.READY
                        && post.cluster().phase() != ClusterPhase.PENDING
                        && post.held().size() < post.wanted())
                .map(Post::spot)
                .toList();
        return spots.isEmpty()
                ? Optional.empty()
                : Optional.of(new Wait(
                        WaitCode.CLUSTER_OUT,
                        "Waiting for those that are offline: %s Each gets its instance when it returns."
                                .formatted(describe(roster.situation().fleet(), roster.shape(), spots))));
    }

    static String describe(Fleet fleet, Shape shape, List<Spot> spots) {
        List<Spot> distinct = spots.stream()
                .distinct()
                .sorted(Comparator.comparing(Spot::name))
                .toList();
        String named = distinct.stream()
                .limit(NAMED)
                .map(spot -> spot.name() + " " + spot.obstacle(fleet, shape))
                .collect(Collectors.joining("; "));
        return named + (distinct.size() > NAMED ? "; and " + (distinct.size() - NAMED) + " more." : ".");
    }

    private static List<Volume> unusedData(Roster roster, Post post) {
        if (!roster.keepsData()) return List.of();
        Fleet fleet = roster.situation().fleet();
        Workload workload = roster.workload();
        return fleet.volumes().on(post.cluster().key()).stream()
                .filter(volume -> volume.workloadKey().equals(workload.key())
                        && volume.phase() == Volume.Phase.KEPT
                        && (post.node() == null
                                || volume.spec().node() == null
                                || post.node().equals(volume.spec().node()))
                        && fleet.replicasOf(workload).at(volume.spec().index()).stream()
                                .allMatch(instance -> instance.status().released())
                        && (roster.mode() == Failover.Mode.NEVER
                                || Spot.of(volume).isOpen(fleet, roster.shape())))
                .sorted(Comparator.comparingInt(volume -> volume.spec().index()))
                .toList();
    }

    /** A cluster that joins during a rollout is no way round its waves. */
    private static int versionFor(Workload workload, boolean waveIsOpen) {
        int stable = workload.status().stableVersion();
        return waveIsOpen || workload.version(stable).isEmpty()
                ? workload.status().version()
                : stable;
    }
}
