package dev.muster.provider.vsphere;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.provider.cloud.CloudScenarios;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("backends")
class VsphereIT extends CloudScenarios {
    private Simulator simulator;

    @Test
    void aMachineGetsItsSizeDiskAndPortGroupAndShowsTheAddressOfItsGuest() throws Exception {
        registerCloud("fitted");
        api.apply("""
        {apiVersion: muster/v1, kind: Workload, metadata: {name: db}, spec: {resources: {cpu: 2, memory: 3Gi, storage: {LocalDS_0: 64Mi}},
          run: {vm: {image: template}, ports: [{name: sql, port: 5432, expose: cluster}]}}}""").ok();
        await(() -> assertThat(api.list("instances?workload=db").toString()).contains("does not know its address yet"));

        String id = machines().get(0).id();
        assertThat(simulator.read(id, "runtime.powerState", "")).containsExactly("poweredOn");
        assertThat(simulator.read(id, "config.hardware", "/*[self::numCPU or self::memoryMB]"))
                .containsExactly("2", "4096");
        assertThat(simulator.read(id, "config.hardware", "/device[capacityInKB=65536]/backing/fileName"))
                .singleElement()
                .asString()
                .startsWith("[LocalDS_0]");
        assertThat(simulator.read(id, "config.hardware", "/device[macAddress]/backing/deviceName"))
                .containsExactly("VM Network");

        simulator.order(
                "ReconfigVM_Task",
                id,
                "<spec><extraConfig><key>SET.guest.ipAddress</key><value xsi:type=\"xsd:string\">127.0.0.9</value></extraConfig></spec>");
        await(() -> assertThat(api.list("instances?workload=db").toString()).contains("127.0.0.9"));

        simulator.order("PowerOffVM_Task", id, "");
        await(() -> assertThat(simulator.read(id, "runtime.powerState", "")).containsExactly("poweredOn"));
        assertThat(simulator.read(id, "config.hardware", "/device[capacityInKB=65536]"))
                .hasSize(1);

        api.delete(WORKLOADS + "db");
        awaitGone(WORKLOADS + "db");
        assertNothingIsLeft();
        assertThat(api.delete(CLUSTERS + "fitted").status()).isEqualTo(204);
    }

    @Override
    protected void startBackEnd() throws Exception {
        simulator = new Simulator();
    }

    @Override
    protected void stopBackEnd() {
        Simulator.stop();
    }

    @Override
    protected String provider() {
        return "vsphere";
    }

    @Override
    protected String credentials() {
        return "url: \"%s\", username: \"%s\", password: %s, datacenter: %s, host: %s, pool: DC0_C0_RP1, certificateAuthority: \"%s\""
                .formatted(
                        simulator.get("URL"),
                        simulator.get("USERNAME"),
                        simulator.get("PASSWORD"),
                        simulator.get("DATACENTER"),
                        simulator.get("CLUSTER"),
                        simulator.authority().replace("\n", "\\n"));
    }

    @Override
    protected String cloudFields() {
        return "datastore: %s, internalNetwork: VM Network".formatted(simulator.get("DATASTORE"));
    }

    @Override
    protected String image() {
        return simulator.get("TEMPLATE");
    }

    @Override
    protected String flavor() {
        return "m1.small";
    }

    @Override
    protected boolean hasPublicAddresses() {
        return false;
    }

    @Override
    protected List<Seen> machines() throws Exception {
        return simulator.machines();
    }

    @Override
    protected List<String> addresses() {
        return List.of();
    }

    @Override
    protected String userData(Seen machine) throws Exception {
        return Simulator.unpack(simulator
                .read(machine.id(), "config.extraConfig", "/*[key='guestinfo.userdata']/value")
                .get(0));
    }

    @Override
    protected void destroy(Seen machine) throws Exception {
        simulator.order("PowerOffVM_Task", machine.id(), "");
        simulator.order("Destroy_Task", machine.id(), "");
    }
}
