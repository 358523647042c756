package dev.muster.service.site;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.NetworkMap;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.Room;
import dev.muster.model.Spelling;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.proto.site.SiteDescribeRequest;
import dev.muster.proto.site.SiteDescription;
import dev.muster.proto.site.SiteEraseRequest;
import dev.muster.proto.site.SiteListRequest;
import dev.muster.proto.site.SiteListing;
import dev.muster.proto.site.SiteLogs;
import dev.muster.proto.site.SiteLogsRequest;
import dev.muster.proto.site.SiteMetricsRequest;
import dev.muster.proto.site.SiteRunRequest;
import dev.muster.proto.site.SiteStopRequest;
import dev.muster.proto.site.SiteVolumes;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.IssuedMap;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.MapMessages;
import dev.muster.rpc.site.SiteReplies;
import dev.muster.rpc.site.SiteRequests;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/** The answers to {@code site.proto}. A request that is not valid throws {@link IllegalArgumentException}. */
final class Site {
    private final Ref self;
    private final ClusterLink hosts;
    private final Ledger ledger;
    private final Warmup warmup;
    private final Duration patience;

    /** @param patience how long the hosts have to answer a poll */
    Site(Ref self, ClusterLink hosts, Ledger ledger, Warmup warmup, Duration patience) {
        this.self = self;
        this.hosts = hosts;
        this.ledger = ledger;
        this.warmup = warmup;
        this.patience = patience;
    }

    Future<SiteDescription> describe(SiteDescribeRequest request) {
        if (request.getSupportsOnly())
            return Future.succeededFuture(SiteReplies.describe(self.uid()).build());
        Future<Probe> probe = warmup.isOver() ? poll() : Future.succeededFuture(new Probe.Starting(warmup.reason()));
        return probe.map(found -> SiteReplies.describe(self.uid(), found));
    }

    /** Looks which nodes are there, and never fails. The answer does not wait for the disk. */
    Future<Probe> poll() {
        return hosts.poll()
                .timeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                .otherwise(cause -> new Probe.Down(
                        cause instanceof TimeoutException
                                ? "No node answered within %s.".formatted(Spelling.of(patience))
                                : String.valueOf(cause.getMessage())))
                .onSuccess(probe -> {
                    if (probe instanceof Probe.Healthy healthy) saw(healthy.room());
                });
    }

    Future<SiteListing> list(SiteListRequest request) {
        return fenced(
                request.getAuthority(),
                authority -> hosts.list(authority).compose(listing -> {
                    Future<List<Berth>> berths =
                            request.getWithBerths() ? hosts.berths(authority) : Future.succeededFuture(List.of());
                    return berths.map(named -> SiteReplies.write(listing, named));
                }));
    }

    Future<FromAgent.Sightings> run(SiteRunRequest request) {
        List<Assignment> assignments =
                request.getItemsList().stream().map(SiteRequests::read).toList();
        return fenced(request.getAuthority(), authority -> hosts.start(authority, assignments))
                .map(AgentMessages::write);
    }

    Future<FromAgent.Sightings> stop(SiteStopRequest request) {
        List<Berth> berths = SiteRequests.read(request.getBerthsList());
        return fenced(request.getAuthority(), authority -> hosts.stop(authority, berths))
                .map(AgentMessages::write);
    }

    Future<SiteLogs> logs(SiteLogsRequest request) {
        Berth berth = SiteRequests.read(request.getBerth());
        Require.between("lines", request.getLines(), 0, Integer.MAX_VALUE);
        return started(() -> hosts.logs(berth, request.getLines()))
                .compose(logs -> logs.fold(
                        text -> Future.succeededFuture(
                                SiteLogs.newBuilder().setText(text).build()),
                        problem -> problem.code() == ErrorCode.NOT_FOUND
                                ? Future.succeededFuture(SiteLogs.newBuilder()
                                        .setNoLogs(problem.detail())
                                        .build())
                                : Future.failedFuture(problem.detail())));
    }

    Future<FromAgent.Usages> metrics(SiteMetricsRequest request) {
        List<Berth> berths = SiteRequests.read(request.getBerthsList());
        return started(() -> hosts.usage(berths)).map(AgentMessages::writeUsages);
    }

    Future<SiteVolumes> erase(SiteEraseRequest request) {
        List<Plot> plots = SiteRequests.read(request.getVolumes());
        return fenced(request.getAuthority(), authority -> hosts.erase(authority, plots))
                .map(SiteRequests::writePlots);
    }

    Future<FromAgent.Done> publish(ToAgent.Publish request) {
        NetworkMap map = MapMessages.read(request.getMap());
        return fenced(
                        request.getAuthority(),
                        authority -> ledger.noteMap(new IssuedMap(authority, map))
                                .compose(stored -> hosts.publish(authority, map)))
                .map(FromAgent.Done.getDefaultInstance());
    }

    private void saw(Room room) {
        List<String> ready = room.nodes().stream()
                .filter(Room.Node::ready)
                .map(Room.Node::name)
                .toList();
        warmup.saw(ready);
        // Before that, a second restart must still wait for those that are not back.
        if (warmup.isOver()) ledger.noteNodes(ready);
    }

    private <T> Future<T> fenced(ToAgent.Authority message, Function<Authority, Future<T>> call) {
        Require.name("authority.installation", message.getInstallation());
        var authority = new Authority(message.getInstallation(), message.getEpoch());
        return ledger.fenced(authority, () -> started(() -> call.apply(authority)));
    }

    /** With only some of its hosts back, it would call a listing whole that is not. */
    private <T> Future<T> started(Supplier<Future<T>> call) {
        return warmup.isOver() ? call.get() : Future.failedFuture("The site is starting. " + warmup.reason());
    }
}
