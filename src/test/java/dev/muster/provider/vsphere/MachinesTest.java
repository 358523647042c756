package dev.muster.provider.vsphere;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Bytes;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.provider.CloudFault.Sort;
import dev.muster.provider.cloud.Xml;
import dev.muster.provider.vsphere.ScriptedVcenter.Answer;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MachinesTest {
    @RegisterExtension
    final Lab lab = new Lab();

    private final ScriptedVcenter vcenter = lab.vcenter;

    @Test
    void aCloneCarriesItsPlaceMarkAndUserDataInTheSchemasOrder() throws IOException {
        lab.vm("vm-1", "host-1", 1, 8);
        lab.pool = "Team";
        lab.network = "10.0.0.0/24";
        lab.ask(MachinesTest::create);

        Xml clone = vcenter.calls("CloneVM_Task").get(0);
        assertThat(List.of("_this", "folder", "name"))
                .map(field -> clone.textAt(field).orElseThrow())
                .containsExactly("vm-0", "vms", "web-1");
        assertThat(fields(clone, "spec")).containsExactly("location=", "template=false", "config=", "powerOn=false");
        assertThat(fields(clone, "spec", "location"))
                .containsExactly("datastore=ds-1", "pool=pool-1", "host=host-2", "deviceChange=");
        Xml card = clone.first("spec", "location", "deviceChange", "device").orElseThrow();
        assertThat(card.attribute("type")).contains("VirtualE1000e");
        assertThat(fields(card))
                .containsExactly(
                        "key=4000",
                        "backing=",
                        "connectable=",
                        "controllerKey=100",
                        "unitNumber=7",
                        "addressType=generated");
        assertThat(fields(card, "backing", "port")).containsExactly("switchUuid=50 2a", "portgroupKey=group-2");

        Map<String, String> options = clone.all("spec", "config", "extraConfig").stream()
                .collect(Collectors.toMap(
                        option -> option.textAt("key").orElseThrow(),
                        option -> option.textAt("value").orElse("")));
        assertThat(options)
                .containsEntry("muster.mark", Lab.MARK.text())
                .containsEntry("muster.seal", "")
                .containsEntry("guestinfo.userdata.encoding", "gzip+base64");
        assertThat(Simulator.unpack(options.get("guestinfo.userdata"))).isEqualTo("#cloud-config\nhostname: '<größe>'");
        assertThat(Simulator.unpack(options.get("guestinfo.metadata")))
                .isEqualTo("{\"instance-id\":\"uid-1\",\"local-hostname\":\"web-1\",\"redact\":[\"userdata\"]}");
    }

    @Test
    void clonesThatAreUnderWaySpreadOverTheHosts() {
        vcenter.endings.put("CloneVM_Task", "");
        Future<?> both = lab.begin(cloud -> Future.all(create(cloud), create(cloud)));
        eventually(() -> assertThat(vcenter.calls("CloneVM_Task"))
                .map(clone -> clone.textAt("spec", "location", "host").orElseThrow())
                .containsExactlyInAnyOrder("host-1", "host-2"));

        vcenter.get("CloneVM_Task").set("info.state", "success");
        await(both);
    }

    @Test
    void aCloneIsAwaitedThroughAnOutageAndTheEndOfTheSession() {
        vcenter.endings.put("CloneVM_Task", "");
        vcenter.before.put("CloneVM_Task", () -> vcenter.once.put("RetrievePropertiesEx", new Answer(503, "")));
        Future<Void> created = lab.begin(MachinesTest::create);
        eventually(() -> assertThat(vcenter.tasks()).isNotEmpty());
        vcenter.sessions.clear();
        eventually(() -> assertThat(vcenter.calls("Login")).hasSize(2));
        assertThat(created.isComplete()).isFalse();

        vcenter.get("CloneVM_Task").set("info.state", "success");
        await(created);
        assertThat(vcenter.tasks()).containsExactly("CloneVM_Task");
    }

    @Test
    void aFailedCloneThatLeftNothingIsARefusal() {
        Map.of(
                        "NoDiskSpace",
                        Sort.FULL,
                        "InsufficientMemoryResourcesFault",
                        Sort.FULL,
                        "NoPermission",
                        Sort.DENIED,
                        "InvalidDeviceSpec",
                        Sort.INVALID,
                        "TaskInProgress",
                        Sort.BUSY)
                .forEach((fault, sort) -> {
                    vcenter.endings.put("CloneVM_Task", fault);
                    assertThat(lab.refusal(sort, MachinesTest::create)).contains("Words on " + fault);
                });
    }

    @Test
    void aCloneThatMayHaveMadeSomethingIsNoRefusal() {
        vcenter.endings.put("CloneVM_Task", "DuplicateName");
        assertUnknown("an earlier clone is under way");

        vcenter.once.put("CloneVM_Task", Answer.fault("DuplicateName", ""));
        assertUnknown("an earlier clone is under way");

        vcenter.endings.put("CloneVM_Task", "HostCommunication");
        vcenter.once.put("FindChild", Answer.of("FindChild", "<returnval type='VirtualMachine'>vm-9</returnval>"));
        assertUnknown("A part of web-1 may be left");

        vcenter.once.put("CloneVM_Task", Answer.fault("SystemError", ""));
        assertUnknown("SystemError");

        vcenter.once.put("CloneVM_Task", Answer.of("CloneVM_Task", "<returnval type='Task'>task-7</returnval>"));
        assertUnknown("no longer knows its task-7");
        assertThat(vcenter.tasks()).hasSize(5);
    }

    @Test
    void whatCannotBeMadeIsRefusedBeforeAnyClone() {
        vcenter.once.put("CreateContainerView", new Answer(503, ""));
        assertThat(lab.refusal(Sort.BUSY, MachinesTest::create)).contains("status 503");
        assertThat(lab.refusal(Sort.INVALID, cloud -> cloud.create(Lab.blueprint("debian", Map.of("ssd", 1L)))))
                .contains("storage ssd", "big-slow-1, fast");

        lab.vm("vm-1", "host-1", 1, 13);
        lab.vm("vm-2", "host-2", 1, 13);
        assertThat(lab.refusal(Sort.FULL, MachinesTest::create)).contains("No host", "4Gi of memory");
        assertThat(vcenter.tasks()).isEmpty();
    }

    @Test
    void startingFitsAMachineOutOnlyOnce() {
        lab.network = "VM Network";
        ScriptedVcenter.Thing vm = lab.ours("vm-1")
                .set(Vm.POWER, "poweredOff")
                .set("config.hardware.numCoresPerSocket", 4)
                .set("config.vAppConfig", "");
        vcenter.endings.put("PowerOnVM_Task", "InsufficientFailoverResourcesFault");
        lab.refusal(Sort.FULL, MachinesTest::start);

        Xml spec = vcenter.calls("ReconfigVM_Task").get(0).first("spec").orElseThrow();
        assertThat(fields(spec))
                .containsExactly(
                        "changeVersion=v1",
                        "numCPUs=2",
                        "numCoresPerSocket=1",
                        "memoryMB=4096",
                        "deviceChange=",
                        "extraConfig=",
                        "vAppConfigRemoved=true");
        assertThat(fields(spec, "deviceChange")).containsExactly("operation=add", "fileOperation=create", "device=");
        assertThat(fields(spec, "deviceChange", "device"))
                .containsExactly("key=-101", "backing=", "controllerKey=1000", "unitNumber=1", "capacityInKB=1048576");
        assertThat(fields(spec, "deviceChange", "device", "backing"))
                .startsWith("fileName=[Big & slow (1)]", "datastore=ds-2");
        assertThat(fields(spec, "extraConfig")).containsExactly("key=muster.seal", "value=uuid-vm-1");

        vm.set(ExtraConfig.PATH, Lab.option("muster.seal", "uuid-vm-1"));
        vcenter.endings.clear();
        lab.ask(MachinesTest::start);
        vm.set(Vm.POWER, "poweredOn");
        lab.ask(MachinesTest::start);
        assertThat(vcenter.tasks()).containsExactly("ReconfigVM_Task", "PowerOnVM_Task", "PowerOnVM_Task");
    }

    @Test
    void aMachineWithoutACardOrControllerGetsThem() {
        vcenter.add("OpaqueNetwork", "net-3", "segment", "dc")
                .set(
                        "summary",
                        "<opaqueNetworkId>n3</opaqueNetworkId><opaqueNetworkType>nsx.LogicalSwitch</opaqueNetworkType>");
        vcenter.get("host-1").links("network", "net-3");
        lab.network = "segment";
        lab.ours("vm-1").set(Vm.POWER, "poweredOff").set(Devices.PATH, "");
        lab.ask(MachinesTest::start);

        List<Xml> devices = vcenter.calls("ReconfigVM_Task").get(0).all("spec", "deviceChange", "device");
        assertThat(devices)
                .map(device -> device.attribute("type").orElseThrow())
                .containsExactly("VirtualVmxnet3", "ParaVirtualSCSIController", "VirtualDisk");
        assertThat(fields(devices.get(0), "backing"))
                .containsExactly("opaqueNetworkId=n3", "opaqueNetworkType=nsx.LogicalSwitch");
        assertThat(devices.get(2).textAt("controllerKey"))
                .isEqualTo(devices.get(1).textAt("key"));
    }

    @Test
    void deletingCopesWithAMachineThatStopsOrGoesMeanwhile() {
        lab.ours("vm-1");
        vcenter.endings.put("PowerOffVM_Task", "InvalidPowerState");
        vcenter.before.put("Destroy_Task", () -> vcenter.remove("vm-1"));
        lab.ask(cloud -> cloud.delete(Lab.machine("vm-1")));
        lab.ask(cloud -> cloud.delete(Lab.machine("vm-1")));

        assertThat(vcenter.tasks()).containsExactly("PowerOffVM_Task", "Destroy_Task");
    }

    private void assertUnknown(String words) {
        assertThat(lab.failure(MachinesTest::create))
                .isNotInstanceOf(CloudFault.class)
                .hasMessageContaining(words);
    }

    private static Future<Void> create(Cloud cloud) {
        return cloud.create(Lab.blueprint("debian", Map.of()));
    }

    private static Future<Void> start(Cloud cloud) {
        return cloud.start(Lab.machine("vm-1"), Lab.blueprint("debian", Map.of("big-slow-1", Bytes.GIB)));
    }

    private static List<String> fields(Xml parent, String... path) {
        return parent.first(path).orElseThrow().children().stream()
                .map(child -> child.name() + "=" + child.text())
                .toList();
    }
}
