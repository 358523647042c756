package dev.muster.service.collector;

import dev.muster.model.InvalidField;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.proto.collector.RelayedPoll;
import dev.muster.provider.Polled;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.ProfileMessages;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls a cluster through the server. Trouble on the way there is ours, so it never counts as a miss. */
final class RelayedLink implements Polled {
    private static final Logger LOG = LoggerFactory.getLogger(RelayedLink.class);

    private final Caller server;
    private final Profile profile;
    private final Duration deadline;

    RelayedLink(Caller server, Profile profile, Settings.Collector settings) {
        this.server = server;
        this.profile = profile;
        // Longer than the server waits for one host, and shorter than the poller's limit, which would count a miss.
        this.deadline = settings.timeout().multipliedBy(9).dividedBy(10).plusMillis(1);
    }

    @Override
    public Future<Probe> poll() {
        return server.call(CollectorProtocols.POLL, ProfileMessages.write(profile), deadline)
                .compose(RelayedLink::read, cause -> unwatchable(cause.getMessage()));
    }

    @Override
    public void forget() {
        server.call(CollectorProtocols.POLL, ProfileMessages.write(profile.removedAt(profile.revision())), deadline)
                .onFailure(cause -> LOG.debug(
                        "The server was not told to forget {}",
                        profile.cluster().key(),
                        cause));
    }

    private static Future<Probe> read(RelayedPoll poll) {
        try {
            return switch (poll.getResultCase()) {
                case ROOM -> Future.succeededFuture(new Probe.Healthy(ReportMessages.roomOf(poll.getRoom())));
                case DOWN -> Future.succeededFuture(new Probe.Down(poll.getDown()));
                case UNWATCHABLE -> Future.succeededFuture(new Probe.Unwatchable(poll.getUnwatchable()));
                case STARTING -> Future.succeededFuture(new Probe.Starting(poll.getStarting()));
                case SILENT -> Future.failedFuture(poll.getSilent());
                case RESULT_NOT_SET -> unwatchable("its answer is empty");
            };
        } catch (InvalidField invalid) {
            return unwatchable(invalid.field() + " " + invalid.getMessage());
        }
    }

    private static Future<Probe> unwatchable(@Nullable String cause) {
        return Future.succeededFuture(
                new Probe.Unwatchable("The collector polls it through the server, and that failed: " + cause));
    }
}
