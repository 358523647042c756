package dev.muster.server;

import com.hazelcast.config.Config;
import dev.muster.bus.MemberBus;
import dev.muster.model.HostPort;
import dev.muster.model.MemberSettings;
import io.vertx.core.Completable;
import io.vertx.core.spi.cluster.NodeInfo;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.util.List;
import java.util.Objects;

/**
 * Tells the event bus where an address is served: at the member that it names, once Hazelcast has admitted that member.
 *
 * <p>Vert.x would keep this in Hazelcast's maps. When a split heals, those can lose entries, and a member then stays out of
 * reach until it restarts. A name always leads to the same place, so nothing here can go stale.
 */
final class MemberDirectory extends HazelcastClusterManager {
    private static final String NAME = "muster.member";

    private final MemberSettings members;

    MemberDirectory(Config config, MemberSettings members) {
        super(config);
        this.members = members;
        config.getMemberAttributeConfig().setAttribute(NAME, members.self());
    }

    @Override
    public String getNodeId() {
        return Objects.requireNonNull(members.self());
    }

    @Override
    public void getNodeInfo(String member, Completable<NodeInfo> found) {
        HostPort address = members.all().get(member);
        if (address == null) {
            found.fail("Member %s is not in members.all.".formatted(member));
            return;
        }
        HostPort bus = MemberSettings.busAt(address);
        found.succeed(new NodeInfo(bus.host(), bus.port(), null));
    }

    @Override
    public void getRegistrations(String address, Completable<List<RegistrationInfo>> found) {
        found.succeed(getHazelcastInstance().getCluster().getMembers().stream()
                .map(member -> member.getAttribute(NAME))
                .filter(name -> name != null && MemberBus.isAt(address, name))
                .limit(1)
                .map(name -> new RegistrationInfo(name, 0, false))
                .toList());
    }

    @Override
    public void addRegistration(String address, RegistrationInfo registration, Completable<Void> done) {
        done.succeed();
    }

    @Override
    public void removeRegistration(String address, RegistrationInfo registration, Completable<Void> done) {
        done.succeed();
    }
}
