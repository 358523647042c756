package dev.muster.provider.cloud;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.Licence;
import dev.muster.format.Json;
import dev.muster.format.SettingsReader;
import dev.muster.model.Blueprint;
import dev.muster.model.CloudAccount;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Credentials;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.PublicAddress;
import dev.muster.model.Ref;
import dev.muster.model.Settings;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.Provider;
import dev.muster.provider.Providers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CloudClusterTest {
    private final Vertx vertx = Vertx.vertx();
    private Throwable fault;

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void onlySilenceCountsAgainstACloud() {
        CloudCluster cluster = cluster("1h");
        fault = new CloudFault(CloudFault.Sort.BUSY, "Slow down.");
        assertThat(await(cluster.poll())).isEqualTo(new Probe.Starting("Slow down."));
        fault = null;
        Probe healthy = await(cluster.poll());
        assertThat(healthy).isInstanceOf(Probe.Healthy.class);
        fault = new CloudFault(CloudFault.Sort.BUSY, "Slow down.");
        assertThat(await(cluster.poll())).isEqualTo(healthy);
        fault = new CloudFault(CloudFault.Sort.DENIED, "Wrong password.");
        assertThat(await(cluster.poll())).isEqualTo(new Probe.Unwatchable("Wrong password."));
        fault = new CloudFault(CloudFault.Sort.UNREACHED, "No route.");
        assertThatThrownBy(() -> await(cluster.poll())).hasMessage("No route.");
    }

    @Test
    void aCloudThatStaysBusyTakesNoNewWork() {
        CloudCluster cluster = cluster("1ms");
        await(cluster.poll());
        fault = new CloudFault(CloudFault.Sort.BUSY, "503");
        eventually(() -> assertThat(await(cluster.poll())).isEqualTo(new Probe.Unwatchable("503")));
    }

    private CloudCluster cluster(String settle) {
        Settings settings =
                SettingsReader.with("providers.fake.enabled=true", "clouds.settle=" + settle, "collector.timeout=1m");
        Provider fake = Providers.installed().find("fake").orElseThrow();
        var faulty = new Provider() {
            @Override
            public String name() {
                return fake.name();
            }

            @Override
            public boolean selfReporting() {
                return false;
            }

            @Override
            public Future<?> start(Vertx owner, Settings given) {
                return fake.start(owner, given);
            }

            @Override
            public ClusterLink link(Vertx owner, Settings given, Profile profile) {
                return fake.link(owner, given, profile);
            }

            @Override
            public Optional<Cloud> cloud(Vertx owner, Settings given, CloudAccount account, Credentials credentials) {
                Cloud sound = fake.cloud(owner, given, account, credentials).orElseThrow();
                return Optional.of(new Faulty(sound));
            }
        };
        return new CloudCluster(
                vertx,
                settings,
                faulty,
                new Licence(),
                new Profile(
                        new Ref("default", "c", "c"),
                        1,
                        "fake",
                        Json.read("{\"provider\": \"fake\"}", ClusterSpec.class),
                        false));
    }

    /** Its stock fails with the test's fault. */
    private final class Faulty implements Cloud {
        private final Cloud sound;

        Faulty(Cloud sound) {
            this.sound = sound;
        }

        @Override
        public Future<Stock> stock() {
            return fault == null ? sound.stock() : Future.failedFuture(fault);
        }

        @Override
        public Future<Void> check(String image, boolean publicAddresses) {
            return sound.check(image, publicAddresses);
        }

        @Override
        public Future<Holdings> holdings() {
            return sound.holdings();
        }

        @Override
        public Future<Void> create(Blueprint blueprint) {
            return sound.create(blueprint);
        }

        @Override
        public Future<Void> start(Machine machine, Blueprint blueprint) {
            return sound.start(machine, blueprint);
        }

        @Override
        public Future<Void> delete(Machine machine) {
            return sound.delete(machine);
        }

        @Override
        public Future<Void> reserve(MachineMark mark) {
            return sound.reserve(mark);
        }

        @Override
        public Future<Void> attach(PublicAddress address, Machine machine) {
            return sound.attach(address, machine);
        }

        @Override
        public Future<Void> detach(PublicAddress address) {
            return sound.detach(address);
        }

        @Override
        public Future<Void> release(PublicAddress address) {
            return sound.release(address);
        }

        @Override
        public Future<Optional<String>> console(Machine machine, int lines) {
            return sound.console(machine, lines);
        }

        @Override
        public void close() {
            sound.close();
        }
    }
}
