package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.bus.StoreBus;
import dev.muster.model.Cluster;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.proto.collector.RelayedPoll;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.ProfileRequest;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Polls, for a collector in another process, the clusters that only this one can reach. The collector judges the outcome. */
public final class RelayService implements GrpcService {
    private static final int MOST_LINKS = 200_000;

    private final Vertx vertx;
    private final Settings settings;
    private final Providers providers;

    /** Kept because a link remembers the nodes that have gone. The one that was used longest ago comes first. */
    private final Map<Key, Held> links = new LinkedHashMap<>(16, 0.75f, true);

    private record Held(Profile profile, ClusterLink link) {}

    public RelayService(Vertx vertx, Settings settings, Providers providers) {
        this.vertx = vertx;
        this.settings = settings;
        this.providers = providers;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return CollectorProtocols.RELAY;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(
                server,
                CollectorProtocols.POLL,
                ProfileRequest::parse,
                (request, call) -> take(request, Reception.callerOf(call), patience(call.timeout())));
        return Future.succeededFuture();
    }

    /** Ends before the caller's deadline, so that the caller can tell a hung cluster from a hung server. */
    private Duration patience(long deadlineMillis) {
        return deadlineMillis > 0
                ? Duration.ofMillis(deadlineMillis - deadlineMillis / 12)
                : settings.collector().timeout();
    }

    private Future<RelayedPoll> take(ProfileRequest request, Principal caller, Duration patience) {
        Profile profile;
        try {
            profile = request.profile(settings.providers());
        } catch (InvalidField invalid) {
            return refuse(invalid.field() + " " + invalid.getMessage() + ".");
        }
        return caller.administersAll()
                ? poll(profile, patience)
                : registered(profile).compose(known -> poll(known, patience));
    }

    /** A profile says what is dialled, and with whose credentials. So a collector's token only names the cluster. */
    private Future<Profile> registered(Profile named) {
        Key key = named.cluster().key();
        Held held = links.get(key);
        if (!named.removed()
                && held != null
                && held.profile().cluster().equals(named.cluster())
                && held.profile().revision() >= named.revision()) return Future.succeededFuture(held.profile());
        return StoreBus.GET
                .ask(vertx.eventBus(), new StoreBus.Lookup(Kind.CLUSTER, key))
                .compose(found -> {
                    if (found instanceof Outcome.Ok<Resource> stored
                            && stored.value().ref().equals(named.cluster()))
                        return Future.succeededFuture(((Cluster) stored.value()).profile());
                    return named.removed()
                            ? Future.succeededFuture(named)
                            : Future.failedFuture(Calls.failure(Problem.notFound(Kind.CLUSTER, key)));
                });
    }

    private Future<RelayedPoll> poll(Profile profile, Duration patience) {
        Provider provider = providers
                .find(profile.provider())
                .filter(found -> !found.selfReporting())
                .orElse(null);
        if (provider == null) return refuse("The server has no provider %s that polls.".formatted(profile.provider()));
        Key key = profile.cluster().key();
        Held held = links.get(key);
        if (profile.removed()) {
            if (held != null && held.profile().cluster().equals(profile.cluster())) {
                links.remove(key);
                held.link().forget();
            }
            return Future.succeededFuture(RelayedPoll.getDefaultInstance());
        }
        if (held == null || !held.profile().equals(profile)) {
            held = new Held(profile, provider.link(vertx, settings, profile));
            links.put(key, held);
            if (links.size() > MOST_LINKS)
                links.remove(links.keySet().iterator().next());
        }
        Promise<RelayedPoll> answer = Promise.promise();
        long timer =
                vertx.setTimer(patience.toMillis(), id -> answer.tryComplete(silent("It did not answer in time.")));
        held.link()
                .poll()
                .map(RelayService::write)
                .otherwise(cause -> silent(Objects.requireNonNullElse(cause.getMessage(), cause.toString())))
                .onSuccess(answer::tryComplete);
        return answer.future().andThen(done -> vertx.cancelTimer(timer));
    }

    private static RelayedPoll silent(String reason) {
        return RelayedPoll.newBuilder().setSilent(reason).build();
    }

    private static RelayedPoll write(Probe probe) {
        var poll = RelayedPoll.newBuilder();
        if (probe instanceof Probe.Healthy healthy) poll.setRoom(ReportMessages.write(healthy.room()));
        if (probe instanceof Probe.Down down) poll.setDown(down.reason());
        if (probe instanceof Probe.Unwatchable unwatchable) poll.setUnwatchable(unwatchable.reason());
        if (probe instanceof Probe.Starting starting) poll.setStarting(starting.reason());
        return poll.build();
    }

    private static Future<RelayedPoll> refuse(String message) {
        return Future.failedFuture(new CallFailed(GrpcStatus.INVALID_ARGUMENT, message));
    }
}
