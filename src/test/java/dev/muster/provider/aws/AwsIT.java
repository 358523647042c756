package dev.muster.provider.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.provider.cloud.CloudScenarios;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("backends")
class AwsIT extends CloudScenarios {
    private static final String LIVING = "//instancesSet/item[instanceState/name != 'terminated']";

    private Emulator ec2;
    private String subnet;
    private String group;
    private String imageName;

    @Override
    protected void startBackEnd() throws Exception {
        ec2 = new Emulator();
        String vpc = ec2.ask("CreateVpc&CidrBlock=10.8.0.0/16", "//vpcId").get(0);
        String gateway = ec2.ask("CreateInternetGateway", "//internetGatewayId").get(0);
        ec2.call("AttachInternetGateway&VpcId=" + vpc + "&InternetGatewayId=" + gateway);
        subnet = ec2.ask("CreateSubnet&CidrBlock=10.8.1.0/24&AvailabilityZone=us-east-1b&VpcId=" + vpc, "//subnetId")
                .get(0);
        ec2.call("CreateTags&Tag.1.Key=Name&Tag.1.Value=inner&ResourceId.1=" + subnet);
        group = ec2.ask("CreateSecurityGroup&GroupName=web&GroupDescription=web&VpcId=" + vpc, "//groupId")
                .get(0);
        ec2.call("CreateKeyPair&KeyName=ops");
        imageName = ec2.ask("DescribeImages&ImageId.1=" + ec2.image(), "//imagesSet/item/name")
                .get(0);
    }

    @Override
    protected void stopBackEnd() throws Exception {
        Emulator.stop();
    }

    @Override
    protected String provider() {
        return "aws";
    }

    @Override
    protected String credentials() {
        return "region: %s, accessKeyId: testing, secretAccessKey: testing, endpoint: \"%s\""
                .formatted(Emulator.REGION, ec2.endpoint());
    }

    @Override
    protected String cloudFields() {
        return "internalNetwork: inner, sshKeyName: ops, securityGroups: [web]";
    }

    @Override
    protected String image() {
        return ec2.image();
    }

    @Override
    protected String flavor() {
        return "t3.medium";
    }

    @Override
    protected boolean hasPublicAddresses() {
        return true;
    }

    @Override
    protected List<Seen> machines() throws Exception {
        String reply = ec2.call("DescribeInstances");
        List<String> ids = Emulator.select(reply, LIVING + "/instanceId");
        List<String> names = Emulator.select(reply, LIVING + "/tagSet/item[key = 'Name']/value");
        return IntStream.range(0, ids.size())
                .mapToObj(i -> new Seen(ids.get(i), names.get(i)))
                .toList();
    }

    @Override
    protected List<String> addresses() throws Exception {
        return ec2.ask("DescribeAddresses", "//allocationId");
    }

    @Override
    protected String userData(Seen machine) throws Exception {
        String encoded = ec2.ask(
                        "DescribeInstanceAttribute&Attribute=userData&InstanceId=" + machine.id(), "//userData/value")
                .get(0);
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }

    @Override
    protected void destroy(Seen machine) throws Exception {
        ec2.call("TerminateInstances&InstanceId.1=" + machine.id());
    }

    @Override
    protected void assertNothingIsLeft() throws Exception {
        super.assertNothingIsLeft();
        assertThat(ec2.ask("DescribeVolumes", "//volumeSet/item/volumeId")).isEmpty();
    }

    @Test
    void aVmGetsATypeAndADiskAndIsStartedAgainWhenItStops() throws Exception {
        registerCloud("sized");
        api.apply("""
                {apiVersion: muster/v1, kind: Workload, metadata: {name: db}, spec: {resources: {cpu: 4, memory: 10Gi, storage: {gp3: 20Gi}},
                 run: {vm: {image: "%s"}}}}""".formatted(imageName)).ok();
        await(() -> assertThat(api.list("instances?workload=db"))
                .singleElement()
                .satisfies(instance -> assertThat(instance.at("/status/phase").asText())
                        .as(instance.toString())
                        .isEqualTo("Running")));

        assertThat(ec2.ask(
                        "DescribeInstances",
                        Stream.of("imageId", "subnetId", "keyName", "groupSet/item/groupId")
                                .map(field -> LIVING + "/" + field)
                                .collect(Collectors.joining(" | "))))
                .containsExactlyInAnyOrder(ec2.image(), subnet, "ops", group);
        assertThat(ec2.ask("DescribeInstances", LIVING + "/instanceType"))
                .singleElement()
                .asString()
                .matches("[tm].+\\.xlarge");
        assertThat(ec2.ask("DescribeVolumes", "//volumeSet/item[volumeType = 'gp3']/size"))
                .containsExactly("20");

        Seen machine = machines().get(0);
        ec2.call("StopInstances&InstanceId.1=" + machine.id());
        await(() -> assertThat(ec2.ask("DescribeInstances", LIVING + "/instanceState/name"))
                .containsExactly("running"));
        assertThat(machines()).containsExactly(machine);

        api.delete(WORKLOADS + "db");
        awaitGone(WORKLOADS + "db");
        assertNothingIsLeft();
        assertThat(api.delete(CLUSTERS + "sized").status()).isEqualTo(204);
    }
}
