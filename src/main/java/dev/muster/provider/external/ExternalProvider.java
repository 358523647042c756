package dev.muster.provider.external;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Profile;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/** Dials nothing. Another program reports the cluster's health, watches its instances, and reports on them. */
public final class ExternalProvider implements Provider {
    @Override
    public String name() {
        return "external";
    }

    @Override
    public boolean selfReporting() {
        return true;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        return Future.succeededFuture();
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        return new Link(profile);
    }

    /** It knows only what was declared, so it neither shows an instance nor says that one is missing. */
    private record Link(Profile profile) implements ClusterLink {
        @Override
        public Future<Probe> poll() {
            var room = new Room(profile.spec().capacity(), Resources.NONE, List.of(), List.of(RunKind.values()));
            return Future.succeededFuture(new Probe.Healthy(room));
        }

        @Override
        public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
            return Future.succeededFuture(List.of());
        }

        @Override
        public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
            return Future.succeededFuture(List.of());
        }

        @Override
        public Future<Listing> list(Authority authority) {
            return Future.failedFuture("cluster %s reports on its instances itself"
                    .formatted(profile.cluster().key()));
        }

        @Override
        public Future<Outcome<String>> logs(Berth berth, int lines) {
            return Future.succeededFuture(new Outcome.Refused<>(new Problem(
                    ErrorCode.NOT_FOUND,
                    "Cluster %s is external, so Muster has no logs of %s."
                            .formatted(profile.cluster().key(), berth.instance().name()),
                    "Read them on that cluster.")));
        }

        @Override
        public void forget() {
            // It holds nothing.
        }
    }
}
