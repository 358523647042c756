package dev.muster.service.site;

import dev.muster.bus.StoreBus;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.site.Reply;
import dev.muster.rpc.site.SiteProtocol;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.grpc.common.GrpcStatus;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@link SiteProtocol} on the bus, for the site's gRPC port. */
public final class SiteVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(SiteVerticle.class);
    private static final int MOST_CALLS = 256;
    private static final int MOST_STRANGERS = 100;
    private static final long WARMUP_POLL_MILLIS = 100;

    private final Settings settings;
    private final Provider provider;
    private final Cluster cluster;
    private final Memory memory;
    private final Memory.Keeper keeper;
    private final Set<Key> strangers = new HashSet<>();
    private int inFlight;
    private boolean stopped;

    /** The provider must have started. The cluster is the site's own, and its uid is the site's identity. */
    public SiteVerticle(Settings settings, Provider provider, Cluster cluster, Memory memory, Memory.Keeper keeper) {
        this.settings = settings;
        this.provider = provider;
        this.cluster = cluster;
        this.memory = memory;
        this.keeper = keeper;
    }

    @Override
    public Future<?> start() {
        var warmup = new Warmup(memory.nodes());
        ClusterLink hosts = provider.link(vertx, settings, cluster.profile());
        // No agent is there yet. The link keeps each map for those that come.
        memory.maps().forEach(issued -> hosts.publish(issued.authority(), issued.map()));
        var site = new Site(
                cluster.ref(),
                hosts,
                new Ledger(vertx, memory, keeper),
                warmup,
                // Longer than one host may take, and shorter than Muster waits.
                settings.collector().timeout().multipliedBy(7).dividedBy(8).plusMillis(1));
        vertx.setTimer(settings.site().startup().toMillis(), timer -> warmup.timeIsUp());
        warmUp(site, warmup);
        // So that an agent that joins gets the map even while Muster does not call.
        vertx.setPeriodic(settings.collector().interval().toMillis(), timer -> site.poll());
        return Future.all(List.of(
                StoreBus.GET.serve(vertx.eventBus(), lookup -> Future.succeededFuture(lookUp(lookup.key()))),
                serve(SiteProtocol.DESCRIBE, site::describe),
                serve(SiteProtocol.LIST, site::list),
                serve(SiteProtocol.RUN, site::run),
                serve(SiteProtocol.STOP, site::stop),
                serve(SiteProtocol.LOGS, site::logs),
                serve(SiteProtocol.METRICS, site::metrics),
                serve(SiteProtocol.ERASE, site::erase),
                serve(SiteProtocol.PUBLISH, site::publish)));
    }

    @Override
    public Future<?> stop() {
        stopped = true;
        return Future.succeededFuture();
    }

    private void warmUp(Site site, Warmup warmup) {
        site.poll().onComplete(done -> {
            if (!warmup.isOver() && !stopped) vertx.setTimer(WARMUP_POLL_MILLIS, timer -> warmUp(site, warmup));
        });
    }

    /** The agents' port asks the store whether a cluster takes them. A site has no store, and one cluster. */
    private Outcome<Resource> lookUp(Key key) {
        if (key.equals(cluster.key())) return new Outcome.Ok<>(cluster);
        String remedy = "Start the agent with --cluster %s%s."
                .formatted(
                        cluster.key().name(),
                        key.namespace().equals(cluster.key().namespace()) ? "" : ", and without --namespace");
        if (strangers.size() < MOST_STRANGERS && strangers.add(key))
            LOG.warn("An agent wants to join cluster {}, but this site is {}. {}", key, cluster.key(), remedy);
        return new Outcome.Refused<>(new Problem(
                ErrorCode.NOT_FOUND, "This site is cluster %s, not %s.".formatted(cluster.key(), key), remedy));
    }

    private <Q, A> Future<Void> serve(SiteProtocol.Call<Q, A> call, Function<Q, Future<A>> handler) {
        return call.address().serve(vertx.eventBus(), request -> {
            // A poll is always answered, so that a flood of other calls does not look like an outage.
            if (inFlight >= MOST_CALLS && !call.equals(SiteProtocol.DESCRIBE))
                return refuse(
                        GrpcStatus.RESOURCE_EXHAUSTED, MOST_CALLS + " calls are waiting at this site. Try again.");
            try {
                Future<A> answer = handler.apply(request);
                inFlight++;
                return Reply.of(answer.andThen(done -> inFlight--));
            } catch (IllegalArgumentException invalid) {
                String field = invalid instanceof InvalidField named ? named.field() + " " : "";
                return refuse(GrpcStatus.INVALID_ARGUMENT, (field + invalid.getMessage()).strip());
            }
        });
    }

    private static <A> Future<Reply<A>> refuse(GrpcStatus status, String message) {
        return Reply.of(Future.failedFuture(new CallFailed(status, message)));
    }
}
