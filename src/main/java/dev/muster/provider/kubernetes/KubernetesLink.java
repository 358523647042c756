package dev.muster.provider.kubernetes;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Holds nothing of its own, because a link is dropped without a word. */
record KubernetesLink(Connections connections, Profile profile) implements ClusterLink {
    @Override
    public Future<Probe> poll() {
        return connections.with(profile, Connection::poll).recover(Connection::verdict);
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        return connections.with(
                profile, cluster -> cluster.toChange(authority).compose(ours -> ours.start(assignments)));
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        return connections.with(profile, cluster -> cluster.toChange(authority).compose(ours -> ours.stop(berths)));
    }

    @Override
    public Future<Listing> list(Authority authority) {
        return connections.with(profile, cluster -> cluster.toRead(authority).compose(Instances::listing));
    }

    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return connections.with(profile, cluster -> cluster.toRead(authority).map(Instances::berths));
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return connections.with(profile, cluster -> cluster.pods().compose(pods -> pods.logs(berth, lines)));
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        return connections.with(profile, cluster -> cluster.pods().compose(pods -> pods.usage(berths)));
    }

    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return connections.with(profile, cluster -> cluster.toChange(authority).compose(ours -> ours.erase(plots)));
    }

    @Override
    public Future<Optional<String>> retire(Authority authority, String node) {
        return connections.with(profile, cluster -> cluster.retire(authority, node));
    }

    @Override
    public void forget() {
        connections.close(profile.cluster().uid());
    }
}
