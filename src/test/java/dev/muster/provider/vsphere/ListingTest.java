package dev.muster.provider.vsphere;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Bytes;
import dev.muster.model.Flavor;
import dev.muster.model.Machine;
import dev.muster.model.Resources;
import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault.Sort;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ListingTest {
    @RegisterExtension
    final Lab lab = new Lab();

    private final ScriptedVcenter vcenter = lab.vcenter;

    @Test
    void onlyMarkedMachinesAreListedAndNoCopyOrTemplateOfThem() {
        String sealed = Lab.option("muster.mark", Lab.MARK.text()) + Lab.option("muster.seal", "uuid-vm-1");
        lab.ours("vm-1").set(ExtraConfig.PATH, sealed).set("guest.ipAddress", "127.0.0.7");
        lab.ours("vm-2").set(ExtraConfig.PATH, sealed);
        lab.ours("vm-3").set("config.template", true);
        lab.vm("vm-4", "host-1", 1, 1).set(ExtraConfig.PATH, Lab.option("muster.mark", "something else"));

        assertThat(lab.ask(Cloud::holdings).machines())
                .containsExactly(new Machine("vm-1", "name-vm-1", Lab.MARK, Machine.State.RUNNING, "127.0.0.7", ""));
    }

    @Test
    void marksAreReadAgainOnlyWhenAMachineChanges() {
        lab.vm("vm-1", "host-1", 1, 1);
        lab.ask(Cloud::holdings);
        vcenter.calls.clear();
        assertThat(lab.ask(Cloud::holdings).machines()).isEmpty();
        assertThat(vcenter.calls.toString()).doesNotContain(ExtraConfig.PATH);

        lab.ours("vm-1").set(Vm.VERSION, "v2");
        assertThat(lab.ask(Cloud::holdings).machines()).hasSize(1);
    }

    @Test
    void aMachineThatVcenterCannotSeeIsNeitherGoneNorFailed() {
        lab.ours("vm-1").set(Vm.POWER, "suspended").set("guest.ipAddress", "fe80::1");
        lab.ours("vm-2").set("runtime.connectionState", "disconnected");
        lab.ours("vm-3");
        lab.ask(Cloud::holdings);
        vcenter.get("vm-3")
                .set("runtime.connectionState", "inaccessible")
                .unset(Vm.VERSION, Vm.INSTANCE_UUID, ExtraConfig.PATH);

        List<Machine> machines = lab.ask(Cloud::holdings).machines();
        assertThat(machines)
                .extracting(Machine::state)
                .containsExactly(Machine.State.OFF, Machine.State.RUNNING, Machine.State.BUILDING);
        assertThat(machines.get(0).privateIp()).isNull();
    }

    @Test
    void roomIsWhatHostsAndDatastoresHaveLeft() {
        lab.vm("vm-1", "host-1", 12, 6);
        lab.vm("vm-2", "host-2", 2, 8).set(Vm.POWER, "poweredOff");
        lab.ours("vm-3").link("runtime.host", "host-2").set(Vm.POWER, "poweredOff");
        Stock stock = lab.ask(Cloud::stock);

        assertThat(stock.total()).isEqualTo(counters(16, 32, 100, 100));
        assertThat(stock.used()).isEqualTo(counters(9, 7, 40, 10));
        assertThat(stock.publicAddresses()).isFalse();
        assertThat(stock.identity()).isEqualTo("vsphere:vc-1/cluster/pool-0");
        assertThat(stock.flavors())
                .extracting(Flavor::name)
                .contains("small", "medium", "large", "m1.tiny", "m1.xlarge");
    }

    @Test
    void whatIsOutOfServiceHasNoRoom() {
        vcenter.get("host-1").set("runtime.inMaintenanceMode", true);
        vcenter.get("ds-2").set("summary.accessible", false);
        assertThat(lab.ask(Cloud::stock).total())
                .isEqualTo(
                        Resources.of(8000, 16 * Bytes.GIB).plus(Resources.of(Map.of("storage/fast", 100 * Bytes.GIB))));

        vcenter.get("host-2").set("runtime.connectionState", "notResponding");
        assertThat(lab.ask(Cloud::stock).total()).isEqualTo(Resources.of(0, 0));
        assertThat(lab.refusal(Sort.FULL, cloud -> cloud.check("debian", false)))
                .contains("No host is in service");
    }

    @Test
    void theLimitsOfThePoolAndOfThoseAboveItCount() {
        vcenter.get("pool-1").set(Place.LIMIT_MIB, 10 * 1024);
        vcenter.add("ResourcePool", "pool-2", "Muster", "pool-1")
                .set(Place.LIMIT_MHZ, 3000)
                .set(Place.LIMIT_MIB, -1);
        lab.vm("vm-1", "host-1", 2, 5).link("resourcePool", "pool-1");
        lab.vm("vm-2", "host-1", 1, 2).link("resourcePool", "pool-2");
        lab.pool = "Team/Muster";
        lab.flavors = Map.of("own", Resources.of(1000, Bytes.GIB));
        Stock stock = lab.ask(Cloud::stock);

        assertThat(stock.total()).isEqualTo(counters(6, 10, 100, 100));
        assertThat(stock.used()).isEqualTo(counters(1, 7, 40, 10));
        assertThat(stock.flavors()).extracting(Flavor::name).containsExactly("own");
        assertThat(lab.refusal(Sort.FULL, cloud -> cloud.create(Lab.blueprint("debian", Map.of()))))
                .contains("pool Team", "3Gi of memory");
    }

    @Test
    void aPlaceThatIsUnclearOrUnknownIsRefusedWithTheChoices() {
        vcenter.add("ComputeResource", "lone", "host-3.example.com", "hosts");
        vcenter.add("ResourcePool", "pool-9", "Resources", "lone");
        lab.host("host-3", "lone");
        assertThat(lab.refusal(Sort.INVALID, Cloud::stock))
                .isEqualTo(
                        "vCenter has more than one host or cluster. Set host in the ProviderConfig to one of: /East/host/Main, /East/host/host-3.example.com.");

        lab.signOut();
        lab.host = "host-3.example.com";
        assertThat(lab.ask(Cloud::stock).identity()).isEqualTo("vsphere:vc-1/host-3/pool-9");

        lab.signOut();
        lab.datastore = "fats";
        assertThat(lab.refusal(Sort.INVALID, Cloud::stock)).contains("no datastore fats", "/East/fast");
    }

    @Test
    void onlyATemplateIsAnImage() {
        lab.vm("vm-1", "host-1", 1, 1);
        for (String image : List.of("debian", "vm/debian", "/East/vm/debian", "vm-0"))
            lab.ask(cloud -> cloud.check(image, false));

        assertThat(lab.refusal(Sort.INVALID, cloud -> cloud.check("name-vm-1", false)))
                .contains("no template name-vm-1", "/East/vm/debian");
        assertThat(lab.refusal(Sort.INVALID, cloud -> cloud.check("debian", true)))
                .contains("no public addresses");
        assertThat(vcenter.tasks()).isEmpty();
    }

    private static Resources counters(long cpus, long memoryGib, long fastGib, long slowGib) {
        return Resources.of(cpus * 1000, memoryGib * Bytes.GIB)
                .plus(Resources.of(
                        Map.of("storage/fast", fastGib * Bytes.GIB, "storage/big-slow-1", slowGib * Bytes.GIB)));
    }
}
