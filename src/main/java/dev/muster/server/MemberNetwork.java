package dev.muster.server;

import com.hazelcast.config.Config;
import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import dev.muster.model.HostPort;
import dev.muster.model.MemberSettings;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.eventbus.EventBusOptions;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.JksOptions;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Objects;

/** Makes a member's clustered Vert.x. Hazelcast dials the named members and nothing else. */
final class MemberNetwork {
    private MemberNetwork() {}

    /** Only members with the same password join each other, and only those with the same key are heard. Throws {@link StartFailure}. */
    static Vertx join(VertxOptions options, MemberSettings members, String password, JksOptions key)
            throws InterruptedException {
        HostPort own = Objects.requireNonNull(members.all().get(members.self()));
        HostPort bus = MemberSettings.busAt(own);
        long lease = members.lease().toMillis();
        // Hazelcast logs before it reads its configuration.
        System.setProperty("hazelcast.logging.type", "slf4j");
        options.setEventBusOptions(new EventBusOptions()
                .setSsl(true)
                // Without the optimizing compiler, this one is four times as fast as AES.
                .addEnabledCipherSuite("TLS_CHACHA20_POLY1305_SHA256")
                .setKeyCertOptions(key)
                .setTrustOptions(key)
                .setClientAuth(ClientAuth.REQUIRED)
                .setHost(bus.host())
                .setPort(bus.port())
                .setConnectTimeout((int) lease)
                .setClusterPingInterval(lease)
                .setClusterPingReplyInterval(lease));
        try {
            return Verticles.await(Vertx.builder()
                    .with(options)
                    .withClusterManager(new MemberDirectory(config(members, own, password), members))
                    .buildClustered());
        } catch (StartFailure | UnknownHostException failure) {
            Throwable cause = failure;
            while (cause.getCause() != null) cause = cause.getCause();
            throw new StartFailure(
                    "Member %s cannot listen at %s and %s: %s. members.all.%s must be an address of this machine, with both ports free."
                            .formatted(members.self(), own, bus, cause.getMessage(), members.self()),
                    failure);
        }
    }

    static Config config(MemberSettings members, HostPort own, String password) throws UnknownHostException {
        var config = new Config()
                .setClusterName("muster-" + password)
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.discovery.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty(
                        "hazelcast.local.localAddress",
                        InetAddress.getByName(own.host()).getHostAddress())
                // Muster's own hook stops the parts first.
                .setProperty("hazelcast.shutdownhook.enabled", "false")
                .setProperty("hazelcast.health.monitoring.level", "OFF")
                .setProperty("hazelcast.partition.count", "7")
                .setProperty("hazelcast.wait.seconds.before.join", "0")
                .setProperty("hazelcast.heartbeat.interval.seconds", "1")
                .setProperty(
                        "hazelcast.max.no.heartbeat.seconds",
                        Long.toString(Math.max(3, 2 * members.lease().toSeconds())))
                .setProperty("hazelcast.merge.first.run.delay.seconds", "2")
                .setProperty("hazelcast.merge.next.run.delay.seconds", "2");
        config.getMetricsConfig().setEnabled(false);
        config.getSerializationConfig()
                .setJavaSerializationFilterConfig(new JavaSerializationFilterConfig())
                .getJavaSerializationFilterConfig()
                .getWhitelist()
                .addPrefixes("com.hazelcast.", "java.", "[");
        NetworkConfig network = config.getNetworkConfig()
                .setPort(own.port())
                .setPortAutoIncrement(false)
                .setReuseAddress(true);
        JoinConfig join = network.getJoin();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig()
                .setEnabled(true)
                .setConnectionTimeoutSeconds(1)
                .setMembers(
                        members.all().values().stream().map(HostPort::toString).toList());
        return config;
    }
}
