package dev.muster.provider;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;

/** A provider as a third party would write it. Its clusters want the password "sesame", and run nothing. */
public final class OutsideProvider implements Provider {
    @Override
    public String name() {
        return "outside";
    }

    @Override
    public boolean selfReporting() {
        return false;
    }

    @Override
    public Future<?> start(Vertx vertx, Settings settings) {
        return Future.succeededFuture();
    }

    @Override
    public ClusterLink link(Vertx vertx, Settings settings, Profile profile) {
        return new Calls(new CredentialSource(vertx, profile), profile.spec().address());
    }

    record Calls(CredentialSource credentials, String address) implements ClusterLink {
        @Override
        public Future<Probe> poll() {
            return credentials
                    .current()
                    .<Probe>map(found -> found.custom()
                                    .secrets()
                                    .get("password")
                                    .text()
                                    .equals("sesame")
                            ? new Probe.Healthy(new Room(
                                    Resources.of(1000, 1000), Resources.NONE, List.of(), List.of(), address, List.of()))
                            : new Probe.Unwatchable("Wrong password."))
                    .otherwise(cause -> new Probe.Unwatchable(cause.getMessage()));
        }

        @Override
        public void forget() {}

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
            return Future.succeededFuture(new Listing(List.of(), true, Set.of()));
        }

        @Override
        public Future<Outcome<String>> logs(Berth berth, int lines) {
            return Future.succeededFuture(new Outcome.Ok<>(""));
        }
    }
}
