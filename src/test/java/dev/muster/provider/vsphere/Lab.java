package dev.muster.provider.vsphere;

import static dev.muster.testing.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.format.SettingsReader;
import dev.muster.model.Blueprint;
import dev.muster.model.Bytes;
import dev.muster.model.CloudLogins;
import dev.muster.model.CloudSpec;
import dev.muster.model.Confidential;
import dev.muster.model.Flavor;
import dev.muster.model.Machine;
import dev.muster.model.MachineMark;
import dev.muster.model.Resources;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A scripted datacenter, with a cluster of two hosts and a template, and an account in it. Set the account's fields before the first call. */
final class Lab implements AfterEachCallback {
    static final MachineMark MARK = new MachineMark("here", "owner", "uid-1", Resources.NONE);
    static final String TEMPLATE_DEVICES = """
      <VirtualDevice xsi:type='ParaVirtualSCSIController'><key>1000</key></VirtualDevice>
      <VirtualDevice xsi:type='VirtualDisk'><key>2000</key><controllerKey>1000</controllerKey><unitNumber>0</unitNumber></VirtualDevice>
      <VirtualDevice xsi:type='VirtualE1000e'><key>4000</key><backing><deviceName>VM Network</deviceName></backing>
        <connectable><startConnected>true</startConnected></connectable><controllerKey>100</controllerKey><unitNumber>7</unitNumber></VirtualDevice>""";

    final ScriptedVcenter vcenter;
    String url;
    boolean trustsAll;
    String password = ScriptedVcenter.PASSWORD;

    Map<String, Resources> flavors = Map.of();

    @Nullable
    String host;

    @Nullable
    String pool;

    @Nullable
    String datastore;

    @Nullable
    String network;

    @Nullable
    String authority;

    private final Vertx vertx = Vertx.vertx();
    private final Context context = vertx.getOrCreateContext();
    private @Nullable Cloud cloud;

    Lab() {
        this(new HttpServerOptions());
    }

    Lab(HttpServerOptions options) {
        vcenter = new ScriptedVcenter(vertx, options);
        url = vcenter.url;
        vcenter.add("Datacenter", "dc", "East", "root");
        vcenter.add("Folder", "vms", "vm", "dc");
        vcenter.get("dc").link("vmFolder", "vms");
        vcenter.add("Folder", "hosts", "host", "dc");
        vcenter.add("ClusterComputeResource", "cluster", "Main", "hosts");
        vcenter.add("ResourcePool", "pool-0", "Resources", "cluster").set(Place.LIMIT_MIB, 1);
        vcenter.add("ResourcePool", "pool-1", "Team", "pool-0")
                .set(Place.LIMIT_MIB, -1)
                .set(Place.LIMIT_MHZ, -1);
        vcenter.add("Network", "net-1", "VM Network", "dc");
        vcenter.add("VmwareDistributedVirtualSwitch", "switch", "Switch", "dc").set("uuid", "50 2a");
        vcenter.add("DistributedVirtualPortgroup", "net-2", "10.0.0.0%2f24", "dc")
                .set("key", "group-2")
                .link("config.distributedVirtualSwitch", "switch");
        datastore("ds-1", "fast", 60);
        datastore("ds-2", "Big &amp; slow (1)", 90);
        host("host-1", "cluster");
        host("host-2", "cluster");
        vm("vm-0", "host-1", 1, 1)
                .set("name", "debian")
                .set("config.template", true)
                .set(Vm.POWER, "poweredOff")
                .links("datastore", "ds-1");
    }

    /** With 2 cores at 2 GHz, 4 threads and 16Gi. */
    void host(String id, String parent) {
        vcenter.add("HostSystem", id, id + ".example.com", parent)
                .set("runtime.connectionState", "connected")
                .set(Place.CORES, 2)
                .set(Place.THREADS, 4)
                .set(Place.MHZ, 2000)
                .set(Place.MEMORY_BYTES, 16 * Bytes.GIB)
                .links("datastore", "ds-1", "ds-2")
                .links("network", "net-1", "net-2");
    }

    /** Somebody else's, which runs. */
    ScriptedVcenter.Thing vm(String id, String onHost, int cpus, int gib) {
        return vcenter.add("VirtualMachine", id, "name-" + id, "vms")
                .link("runtime.host", onHost)
                .link("resourcePool", "pool-0")
                .set(Vm.POWER, "poweredOn")
                .set("runtime.connectionState", "connected")
                .set(Vm.VERSION, "v1")
                .set(Vm.INSTANCE_UUID, "uuid-" + id)
                .set("config.hardware.numCPU", cpus)
                .set("config.hardware.memoryMB", gib * 1024)
                .set(Devices.PATH, TEMPLATE_DEVICES);
    }

    ScriptedVcenter.Thing ours(String id) {
        return vm(id, "host-1", 1, 1).set(ExtraConfig.PATH, option("muster.mark", MARK.text()));
    }

    static String option(String key, String value) {
        return "<OptionValue><key>%s</key><value>%s</value></OptionValue>".formatted(key, value);
    }

    static Machine machine(String id) {
        return new Machine(id, "web-1", MARK, Machine.State.OFF, null, "");
    }

    /** With 2 CPUs and 4Gi. */
    static Blueprint blueprint(String image, Map<String, Long> disks) {
        return new Blueprint(
                MARK,
                "web-1",
                image,
                new Flavor("medium", "medium", Resources.of(2000, 4 * Bytes.GIB), true),
                disks,
                new Confidential("#cloud-config\nhostname: '<größe>'"),
                0);
    }

    <T> Future<T> begin(Function<Cloud, Future<T>> call) {
        Promise<T> result = Promise.promise();
        context.runOnContext(now ->
                Future.succeededFuture().compose(none -> call.apply(cloud())).onComplete(result));
        return result.future();
    }

    <T> T ask(Function<Cloud, Future<T>> call) {
        return await(begin(call));
    }

    <T> Throwable failure(Function<Cloud, Future<T>> call) {
        return Objects.requireNonNull(
                await(begin(call).transform(result -> Future.succeededFuture(result.cause()))), "It succeeded.");
    }

    /** Its message. */
    <T> String refusal(CloudFault.Sort sort, Function<Cloud, Future<T>> call) {
        Throwable cause = failure(call);
        assertThat(cause)
                .isInstanceOfSatisfying(
                        CloudFault.class,
                        fault -> assertThat(fault.sort()).as(fault.getMessage()).isEqualTo(sort));
        return cause.getMessage();
    }

    /** The next call is made with the account as it then is. */
    void signOut() {
        ask(open -> {
            open.close();
            cloud = null;
            return Future.succeededFuture();
        });
    }

    @Override
    public void afterEach(ExtensionContext test) {
        await(vertx.close());
    }

    private Cloud cloud() {
        if (cloud == null)
            cloud = new VsphereCloud(
                    vertx,
                    SettingsReader.with("dial.loopbackOnly=true"),
                    new CloudSpec(null, network, null, null, datastore, null, List.of(), flavors),
                    new CloudLogins.Vsphere(
                            url,
                            "muster@vsphere.local",
                            new Confidential(password),
                            null,
                            host,
                            pool,
                            authority,
                            trustsAll));
        return cloud;
    }

    private void datastore(String id, String name, long freeGib) {
        vcenter.add("Datastore", id, name, "dc")
                .set("summary.accessible", true)
                .set("summary.maintenanceMode", "normal")
                .set(Place.CAPACITY_BYTES, 100 * Bytes.GIB)
                .set(Place.FREE_BYTES, freeGib * Bytes.GIB + 12_345);
    }
}
