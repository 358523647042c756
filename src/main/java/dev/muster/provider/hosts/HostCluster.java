package dev.muster.provider.hosts;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Room;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.IssuedMap;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster as the sum of its hosts. A host that fails or hangs is left out of an answer, and fails no other. */
public final class HostCluster implements ClusterLink {
    private static final int MOST_INSTALLATIONS = 100;

    private final Vertx vertx;
    private final Duration hostTimeout;
    private final Supplier<Future<List<Host>>> hosts;
    private final Runnable forget;
    private final Roster roster;

    /** One for each installation that has published. */
    private List<MapRelay> relays = List.of();

    private @Nullable Room lastRoom;

    /**
     * Does no I/O.
     *
     * @param hostTimeout keep it well under the caller's limit for a whole call
     * @param hosts gives those that are connected now; fails, or gives none, when the cluster cannot be reached
     */
    public HostCluster(Vertx vertx, Duration hostTimeout, Supplier<Future<List<Host>>> hosts, Runnable forget) {
        this(vertx, hostTimeout, hosts, forget, InstantSource.system());
    }

    /** The clock tells when a host has left for good. */
    public HostCluster(
            Vertx vertx,
            Duration hostTimeout,
            Supplier<Future<List<Host>>> hosts,
            Runnable forget,
            InstantSource clock) {
        this.roster = new Roster(clock);
        this.vertx = vertx;
        this.hostTimeout = hostTimeout;
        this.hosts = hosts;
        this.forget = forget;
    }

    @Override
    public Future<Probe> poll() {
        return attendance()
                .compose(present -> ask(present.connected(), Host::inventory).map(round -> {
                    lastRoom = Rooms.of(round, present.gone(), lastRoom);
                    return new Probe.Healthy(lastRoom);
                }));
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        return attendance()
                .compose(present -> route(authority, present, assignments)
                        .compose(shares -> askAbout(present, shares, (host, share) -> host.start(authority, share))))
                .map(round -> merged(round.answers().values()));
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        return attendance().compose(present -> {
            Map<String, List<Berth>> shares = whereabouts(present, berths, Berth::node);
            return askAbout(present, shares, (host, share) -> host.stop(authority, share))
                    .map(round -> confirmed(round, berths, present.size()));
        });
    }

    @Override
    public Future<Listing> list(Authority authority) {
        return attendance()
                .compose(present -> ask(present.connected(), host -> host.list(authority))
                        .map(round -> new Listing(
                                merged(round.answers().values()),
                                round.answers().size() == present.size(),
                                round.answers().keySet())));
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return attendance()
                .compose(present -> ask(
                        present.connected().stream()
                                .filter(host ->
                                        berth.node() == null || host.name().equals(berth.node()))
                                .toList(),
                        host -> host.logs(berth, lines)))
                .map(round -> round.answers().values().stream()
                        .min(Comparator.comparing(outcome -> outcome instanceof Outcome.Refused))
                        .orElseGet(() -> new Outcome.Refused<>(new Problem(
                                ErrorCode.CLUSTER_NOT_ANSWERING,
                                "Host %s, which has the logs of %s, is not connected."
                                        .formatted(
                                                berth.node(), berth.instance().name()),
                                "Bring that host back, then try again."))));
    }

    /** Each with the host that has it, also one that was started without a node. */
    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return attendance()
                .compose(present -> ask(present.connected(), host -> host.berths(authority)))
                .map(round -> round.answers().entrySet().stream()
                        .flatMap(answer ->
                                answer.getValue().stream().map(berth -> new Berth(berth.instance(), answer.getKey())))
                        .toList());
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        return attendance()
                .compose(present -> askAbout(present, whereabouts(present, berths, Berth::node), Host::usage))
                .map(round ->
                        round.answers().values().stream().flatMap(List::stream).toList());
    }

    /** One without a node may be on any host, so it is gone only when all say so. */
    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return attendance().compose(present -> {
            Map<String, List<Plot>> shares = whereabouts(present, plots, Plot::node);
            return askAbout(present, shares, (host, share) -> host.erase(authority, share))
                    .map(round -> {
                        Map<Plot, Long> votes = round.answers().values().stream()
                                .flatMap(List::stream)
                                .collect(Collectors.groupingBy(plot -> plot, Collectors.counting()));
                        return plots.stream()
                                .filter(plot ->
                                        votes.getOrDefault(plot, 0L) >= (plot.node() == null ? present.size() : 1))
                                .toList();
                    });
        });
    }

    /** A host that is away gets the map with the first call of any kind after its return. */
    @Override
    public Future<Void> publish(Authority authority, NetworkMap map) {
        MapRelay relay = keep(new IssuedMap(authority, map));
        return attendance()
                .compose(present -> Round.ask(
                        vertx,
                        hostTimeout,
                        present.connected(),
                        host -> relay.deliveryTo(host).map(true)))
                .compose(Round::unlessPartial)
                .mapEmpty();
    }

    /** The latest of each installation. */
    public List<IssuedMap> maps() {
        return relays.stream().map(MapRelay::latest).toList();
    }

    @Override
    public void forget() {
        forget.run();
    }

    private MapRelay keep(IssuedMap issued) {
        for (MapRelay relay : relays) {
            if (!relay.latest()
                    .authority()
                    .installation()
                    .equals(issued.authority().installation())) continue;
            relay.offer(issued);
            return relay;
        }
        var relay = new MapRelay(issued);
        relays = Stream.concat(Stream.of(relay), relays.stream())
                .limit(MOST_INSTALLATIONS)
                .toList();
        return relay;
    }

    private Future<Roster.Attendance> attendance() {
        return hosts.get().map(roster::update).compose(present -> {
            for (MapRelay relay : relays) relay.catchUp(present);
            return present.connected().isEmpty()
                    ? Future.failedFuture("no host is connected")
                    : Future.succeededFuture(present);
        });
    }

    /** Fails when none of them answers. */
    private <T> Future<Round<T>> ask(List<Host> asked, Function<Host, Future<T>> question) {
        return Round.ask(vertx, hostTimeout, asked, question).compose(Round::unlessSilent);
    }

    /** Asks each host that has a share about that share. */
    private <S, T> Future<Round<T>> askAbout(
            Roster.Attendance present, Map<String, List<S>> shares, BiFunction<Host, List<S>, Future<T>> question) {
        List<Host> having = present.connected().stream()
                .filter(host -> shares.containsKey(host.name()))
                .toList();
        return ask(having, host -> question.apply(host, List.copyOf(shares.getOrDefault(host.name(), List.of()))));
    }

    /** By host. One without a node may be on any. */
    private static <T> Map<String, List<T>> whereabouts(
            Roster.Attendance present, List<T> items, Function<T, @Nullable String> nodeOf) {
        var shares = new HashMap<String, List<T>>();
        for (T item : items) {
            String node = nodeOf.apply(item);
            if (node != null) give(shares, node, item);
            else present.connected().forEach(host -> give(shares, host.name(), item));
        }
        return shares;
    }

    /** An instance without a node is started only when every host has said that it does not have it. */
    private Future<Map<String, List<Assignment>>> route(
            Authority authority, Roster.Attendance present, List<Assignment> assignments) {
        var shares = new HashMap<String, List<Assignment>>();
        var unbound = new ArrayList<Assignment>();
        for (Assignment assignment : assignments) {
            String node = assignment.berth().node();
            if (node == null) unbound.add(assignment);
            else give(shares, node, assignment);
        }
        if (unbound.isEmpty()) return Future.succeededFuture(shares);
        return ask(present.connected(), host -> host.list(authority)).map(round -> {
            Map<String, String> holders = holders(round);
            boolean whole = round.answers().size() == present.size();
            for (Assignment assignment : unbound) {
                String holder = holders.get(assignment.berth().uid());
                if (holder != null) give(shares, holder, assignment);
                else if (whole) give(shares, homeOf(assignment, present.connected()), assignment);
            }
            return shares;
        });
    }

    private static Map<String, String> holders(Round<List<Sighting>> round) {
        var holders = new HashMap<String, String>();
        round.answers().forEach((host, sightings) -> {
            for (Sighting sighting : sightings) {
                if (sighting.phase().isFinal()) holders.putIfAbsent(sighting.uid(), host);
                else holders.put(sighting.uid(), host);
            }
        });
        return holders;
    }

    /** Rendezvous hashing: a host that joins or leaves changes the choice for its own share alone. */
    private static String homeOf(Assignment assignment, List<Host> hosts) {
        // So that a successor goes to the data.
        String key = Objects.requireNonNullElse(
                assignment.volume(), assignment.berth().uid());
        return Collections.max(
                        hosts,
                        Comparator.comparingLong(host -> UUID.nameUUIDFromBytes(
                                        (key + "/" + host.name()).getBytes(StandardCharsets.UTF_8))
                                .getMostSignificantBits()))
                .name();
    }

    /** An instance without a node may be on any host, so it is gone only when all say so. */
    private static List<Sighting> confirmed(Round<List<Sighting>> round, List<Berth> berths, int hostCount) {
        var missing = new HashMap<String, Integer>();
        for (Berth berth : berths) {
            if (berth.node() == null) missing.put(berth.uid(), hostCount);
        }
        for (List<Sighting> answer : round.answers().values()) {
            answer.forEach(sighting -> missing.computeIfPresent(sighting.uid(), (uid, count) -> count - 1));
        }
        return merged(round.answers().values()).stream()
                .filter(sighting -> !sighting.phase().isFinal() || missing.getOrDefault(sighting.uid(), 0) <= 0)
                .toList();
    }

    /** Where hosts differ about an instance, the one that still has it is believed. */
    private static List<Sighting> merged(Collection<List<Sighting>> answers) {
        if (answers.size() == 1) return answers.iterator().next();
        var byUid = new LinkedHashMap<String, Sighting>();
        for (List<Sighting> answer : answers) {
            for (Sighting sighting : answer) {
                byUid.merge(
                        sighting.uid(), sighting, (one, other) -> one.phase().isFinal() ? other : one);
            }
        }
        return List.copyOf(byUid.values());
    }

    private static <T> void give(Map<String, List<T>> shares, String host, T item) {
        shares.computeIfAbsent(host, name -> new ArrayList<>()).add(item);
    }
}
