package dev.muster.provider.proxy;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.proto.site.SiteDescribeRequest;
import dev.muster.proto.site.SiteEraseRequest;
import dev.muster.proto.site.SiteListRequest;
import dev.muster.proto.site.SiteListing;
import dev.muster.proto.site.SiteLogsRequest;
import dev.muster.proto.site.SiteMetricsRequest;
import dev.muster.proto.site.SiteRunRequest;
import dev.muster.proto.site.SiteStopRequest;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.MapMessages;
import dev.muster.rpc.site.Shipment;
import dev.muster.rpc.site.SiteProtocol;
import dev.muster.rpc.site.SiteReplies;
import dev.muster.rpc.site.SiteRequests;
import io.vertx.core.Future;
import io.vertx.grpc.common.GrpcStatus;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The promises of {@link ClusterLink}, over {@code site.proto}. */
final class SiteLink implements ClusterLink {
    /** Most gRPC servers take 4 MiB unless told otherwise. */
    private static final int MOST_RUN_BYTES = 3 << 20;

    private final SiteLine line;

    SiteLink(SiteLine line) {
        this.line = line;
    }

    /** A site that answers what cannot be understood is alive, so its instances are left alone. */
    @Override
    public Future<Probe> poll() {
        return checked(line.call(SiteProtocol.DESCRIBE, SiteDescribeRequest.getDefaultInstance()), SiteReplies::read)
                .recover(cause -> {
                    if (cause instanceof Untrusted || cause instanceof BadReply)
                        return Future.succeededFuture(new Probe.Unwatchable(String.valueOf(cause.getMessage())));
                    return isUnimplemented(cause)
                            ? Future.succeededFuture(
                                    new Probe.Unwatchable(
                                            "The program at its address does not serve muster.v1.ClusterService. Check spec.address."))
                            : Future.failedFuture(cause);
                });
    }

    /** The site is asked each time what it supports, because it may have been replaced by an older one since the last poll. */
    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        var question = SiteDescribeRequest.newBuilder().setSupportsOnly(true).build();
        return line.call(SiteProtocol.DESCRIBE, question)
                .compose(site -> Shipment.send(
                        receiver(authority), Set.copyOf(site.getSupportsList()), MOST_RUN_BYTES, assignments));
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        var request =
                SiteStopRequest.newBuilder().setAuthority(write(authority)).addAllBerths(SiteRequests.write(berths));
        return sightings(line.call(SiteProtocol.STOP, request.build()), berths);
    }

    @Override
    public Future<Listing> list(Authority authority) {
        return checked(listing(authority, false), SiteReplies::read);
    }

    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return checked(listing(authority, true), SiteReplies::berths);
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        var request =
                SiteLogsRequest.newBuilder().setBerth(SiteRequests.write(berth)).setLines(lines);
        return checked(line.call(SiteProtocol.LOGS, request.build()), logs -> SiteReplies.read(logs, berth, lines))
                .recover(cause -> isUnimplemented(cause)
                        ? Future.succeededFuture(new Outcome.Refused<>(new Problem(
                                ErrorCode.NOT_FOUND,
                                "The site of %s does not serve logs."
                                        .formatted(berth.instance().name()),
                                "Read them at the site.")))
                        : Future.failedFuture(cause));
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        var request = SiteMetricsRequest.newBuilder().addAllBerths(SiteRequests.write(berths));
        return checked(line.call(SiteProtocol.METRICS, request.build()), SiteReplies::read)
                .map(usage -> only(berths, usage, Usage::uid))
                .recover(cause ->
                        isUnimplemented(cause) ? Future.succeededFuture(List.of()) : Future.failedFuture(cause));
    }

    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        var request =
                SiteEraseRequest.newBuilder().setAuthority(write(authority)).setVolumes(SiteRequests.writePlots(plots));
        return checked(line.call(SiteProtocol.ERASE, request.build()), SiteRequests::read)
                .map(gone -> plots.stream().filter(Set.copyOf(gone)::contains).toList());
    }

    /** A site that does not serve the call wants no map. */
    @Override
    public Future<Void> publish(Authority authority, NetworkMap map) {
        return line.call(SiteProtocol.PUBLISH, MapMessages.write(write(authority), map))
                .<Void>mapEmpty()
                .recover(cause -> isUnimplemented(cause) ? Future.succeededFuture() : Future.failedFuture(cause));
    }

    @Override
    public void forget() {
        line.forget();
    }

    private Shipment.Receiver receiver(Authority authority) {
        return new Shipment.Receiver() {
            @Override
            public String title() {
                return "The site";
            }

            @Override
            public String remedy() {
                return "Upgrade the site, or keep the workload off it with placement.where.";
            }

            @Override
            public Future<List<Sighting>> run(List<Shipment.Item> items) {
                var request = SiteRunRequest.newBuilder().setAuthority(write(authority));
                items.forEach(item -> request.addItems(SiteRequests.write(item)));
                return sightings(
                        line.call(SiteProtocol.RUN, request.build()),
                        items.stream().map(Shipment.Item::berth).toList());
            }

            @Override
            public Future<Listing> list() {
                return SiteLink.this.list(authority);
            }
        };
    }

    private Future<SiteListing> listing(Authority authority, boolean withBerths) {
        return line.call(
                SiteProtocol.LIST,
                SiteListRequest.newBuilder()
                        .setAuthority(write(authority))
                        .setWithBerths(withBerths)
                        .build());
    }

    private static Future<List<Sighting>> sightings(Future<FromAgent.Sightings> reply, List<Berth> asked) {
        return checked(reply, SiteReplies::read).map(shown -> only(asked, shown, Sighting::uid));
    }

    private static <T> List<T> only(List<Berth> asked, List<T> items, Function<T, String> uid) {
        Set<String> uids = asked.stream().map(Berth::uid).collect(Collectors.toSet());
        return items.stream().filter(item -> uids.contains(uid.apply(item))).toList();
    }

    private static <A, T> Future<T> checked(Future<A> reply, Function<A, T> reader) {
        return reply.map(answer -> {
            try {
                return reader.apply(answer);
            } catch (IllegalArgumentException invalid) {
                throw new BadReply(invalid);
            }
        });
    }

    private static boolean isUnimplemented(Throwable cause) {
        return cause instanceof CallFailed failed && failed.status() == GrpcStatus.UNIMPLEMENTED;
    }

    private static ToAgent.Authority write(Authority authority) {
        return ToAgent.Authority.newBuilder()
                .setInstallation(authority.installation())
                .setEpoch(authority.epoch())
                .build();
    }
}
