package dev.muster.server;

import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.model.HostPort;
import dev.muster.model.Member;
import dev.muster.model.Settings;
import dev.muster.rpc.pki.SharedKey;
import dev.muster.service.member.MemberVerticle;
import dev.muster.service.member.PostVerticle;
import dev.muster.service.store.Database;
import dev.muster.service.store.RollVerticle;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What makes a server one member of a clustered control plane. */
public final class Enrolment {
    private static final Logger LOG = LoggerFactory.getLogger(Enrolment.class);

    private final Settings settings;
    private final String name;
    private final Set<Member.Part> parts;
    private final String version;
    private final String process = UUID.randomUUID().toString();

    /** Throws {@link StartFailure} when the settings do not suit a member. */
    public Enrolment(Settings settings, Set<Member.Part> wanted, String version) {
        require(
                settings.database().url() != null,
                "--clustered needs an outside PostgreSQL that all members use. Set database.url.");
        String self = settings.members().self();
        if (self == null)
            throw new StartFailure(
                    "--clustered needs the members: set members.all.NAME=HOST:PORT for each, and members.self to this one's name. See conf/clustered.yaml.");
        require(
                !settings.providers().fakeAllowed()
                        || settings.providers().fake().simulator() != null,
                "Members cannot share simulated clusters that live in one of them. Run `muster simulator`, and set providers.fake.simulator.");
        HostPort own = Objects.requireNonNull(settings.members().all().get(self));
        require(
                Exposure.isLoopback(own) || settings.members().privateNetwork(),
                "%s is not on loopback, and Hazelcast's port has no TLS. Let only the members reach it, and then set members.privateNetwork=true."
                        .formatted(own));
        this.settings = settings;
        this.name = self;
        this.version = version;
        parts = EnumSet.copyOf(wanted);
        if (settings.collector().address() != null) parts.remove(Member.Part.COLLECTOR);
        if (settings.bridge().address() == null) parts.remove(Member.Part.BRIDGE);
        // A collector reports over gRPC, and that part knows where the agents are.
        if (parts.contains(Member.Part.COLLECTOR) || parts.contains(Member.Part.DISPATCHER))
            parts.add(Member.Part.GRPC);
    }

    String process() {
        return process;
    }

    boolean runs(Member.Part part) {
        return parts.contains(part);
    }

    List<String> dispatchers() {
        return runs(Member.Part.DISPATCHER)
                ? settings.dispatchers().names().stream()
                        .map(own -> name + "." + own)
                        .toList()
                : List.of();
    }

    Verticles network(DataDirectory data) throws InterruptedException {
        return new Verticles(MemberNetwork.join(
                Verticles.options(),
                settings.members(),
                data.digestOfKeys("network"),
                SharedKey.of(HexFormat.of().parseHex(data.digestOfKeys("bus")))));
    }

    /** The store must run. */
    void checkKeys(Verticles verticles, DataDirectory data) throws InterruptedException {
        for (Member other : Verticles.await(StoreBus.ROLL.ask(verticles.vertx().eventBus(), Empty.VALUE))
                .members()) {
            require(
                    other.name().equals(name) || other.card().keys().equals(data.digestOfKeys("roll")),
                    "Member %s has another admin.token or encryption.key. Copy both from its data directory into %s, and start again."
                            .formatted(other.name(), data.path()));
        }
    }

    /** Once the parts run: enters the roll. */
    void enter(
            Verticles verticles,
            DataDirectory data,
            Database database,
            @Nullable HostPort http,
            @Nullable HostPort grpc)
            throws InterruptedException {
        if (runs(Member.Part.CONTROLLER) && settings.metadata().url() == null)
            LOG.warn(
                    "metadata.url is not set, so the parts of applications are given the address of one member. Set it to that of a load balancer.");
        var card = new Member.Card(
                name,
                process,
                version,
                List.copyOf(parts),
                http == null
                        ? null
                        : (Exposure.hasTls(settings.tls(), http) ? "https://" : "http://") + advertised(http),
                grpc == null ? null : advertised(grpc),
                dispatchers(),
                data.digestOfKeys("roll"));
        verticles.deploy(Verticles.Part.STORE, new RollVerticle(database));
        verticles.deploy(Verticles.Part.POST, new PostVerticle(name));
        verticles.deploy(Verticles.Part.MEMBER, new MemberVerticle(card, settings.members()));
    }

    /** What listens on every address is reached at this member's own. */
    HostPort advertised(HostPort listening) {
        return Exposure.isEverywhere(listening)
                ? new HostPort(
                        Objects.requireNonNull(settings.members().all().get(name))
                                .host(),
                        listening.port())
                : listening;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) throw new StartFailure(otherwise);
    }
}
