package dev.muster.provider.aws;

import static dev.muster.provider.aws.ScriptedAws.IMAGE;
import static dev.muster.provider.aws.ScriptedAws.MARK;
import static dev.muster.provider.aws.ScriptedAws.SMALL;
import static dev.muster.provider.aws.ScriptedAws.blueprint;
import static dev.muster.provider.aws.ScriptedAws.error;
import static dev.muster.provider.aws.ScriptedAws.image;
import static dev.muster.provider.aws.ScriptedAws.instance;
import static dev.muster.provider.aws.ScriptedAws.result;
import static dev.muster.provider.aws.ScriptedAws.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Blueprint;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LauncherTest {
    private static final String SUBNET =
            "<subnetId>subnet-1</subnetId><vpcId>vpc-2</vpcId><availabilityZone>eu-west-1b</availabilityZone>";

    @AutoClose
    private final ScriptedAws aws = new ScriptedAws();

    @Test
    void oneCallMakesTheInstanceWithAllThatBelongsToIt() {
        aws.open(
                "{\"internalNetwork\": \"a&b *\", \"sshKeyName\": \"ops=1\", \"securityGroups\": [\"web\", \"sg-2\"]}");
        aws.lists("DescribeSubnets", "subnetSet", SUBNET);
        aws.lists(
                "DescribeSecurityGroups",
                "securityGroupInfo",
                "<groupId>sg-1</groupId><groupName>web</groupName>",
                "<groupId>sg-2</groupId>");
        var disks = Map.of("gp3", Bytes.GIB + 1, "io2", Bytes.GIB);

        aws.ask(cloud -> cloud.create(new Blueprint(MARK, "web-1", IMAGE, SMALL, disks, new Confidential("ü>?"), 0)));

        assertThat(aws.last("DescribeSubnets"))
                .containsEntry("Filter.1.Name", "tag:Name")
                .containsEntry("Filter.1.Value.1", "a&b \\*");
        assertThat(aws.last("DescribeSecurityGroups")).containsEntry("Filter.1.Value.1", "vpc-2");
        assertThat(aws.last("RunInstances").entrySet())
                .map(Object::toString)
                .contains(
                        "ImageId=" + IMAGE,
                        "InstanceType=t3.small",
                        "MaxCount=1",
                        "SubnetId=subnet-1",
                        "KeyName=ops=1",
                        "SecurityGroupId.1=sg-1",
                        "SecurityGroupId.2=sg-2",
                        "UserData=w7w+Pw==",
                        "MetadataOptions.HttpTokens=required",
                        "TagSpecification.1.ResourceType=instance",
                        "TagSpecification.1.Tag.1.Value=" + MARK.text(),
                        "BlockDeviceMapping.1.DeviceName=/dev/xvda",
                        "BlockDeviceMapping.1.Ebs.DeleteOnTermination=true",
                        "BlockDeviceMapping.2.DeviceName=/dev/sdg",
                        "BlockDeviceMapping.2.Ebs.DeleteOnTermination=true",
                        "BlockDeviceMapping.2.Ebs.VolumeType=gp3",
                        "BlockDeviceMapping.2.Ebs.VolumeSize=2",
                        "BlockDeviceMapping.3.Ebs.VolumeSize=4",
                        "BlockDeviceMapping.3.Ebs.Iops=200");
    }

    @Test
    void aZoneAloneLeavesTheSubnetToEc2() {
        aws.open("{\"zone\": \"eu-west-1b\"}");
        aws.lists("DescribeAvailabilityZones", "availabilityZoneInfo", "<zoneName>eu-west-1b</zoneName>");

        aws.ask(cloud -> cloud.create(blueprint(0)));

        assertThat(aws.last("RunInstances"))
                .containsEntry("Placement.AvailabilityZone", "eu-west-1b")
                .doesNotContainKey("SubnetId");
    }

    @Test
    void theTokenChangesOnlyWithTheAttempt() {
        for (int attempt : List.of(0, 0, 1)) {
            aws.open("{}");
            aws.ask(cloud -> cloud.create(blueprint(attempt)));
        }

        assertThat(tokens().get(0))
                .hasSizeLessThanOrEqualTo(64)
                .isEqualTo(tokens().get(1))
                .isNotEqualTo(tokens().get(2));
    }

    @Test
    void tokensOfTerminatedInstancesArePassedOver() {
        aws.on("RunInstances", call -> switch (tokens().size()) {
            case 1 -> error(400, "IdempotentInstanceTerminated", "Gone.");
            case 2 -> result(call, set("instancesSet", instance("i-1", "terminated", "")));
            default -> result(call, set("instancesSet", instance("i-2", "pending", "")));
        });

        aws.ask(cloud -> cloud.create(blueprint(0)));

        assertThat(tokens()).hasSize(3).doesNotHaveDuplicates();
    }

    @Test
    void anEarlierOrderWithTheSameTokenIsAwaited() {
        aws.refuses("RunInstances", 400, "IdempotentParameterMismatch");

        aws.ask(cloud -> cloud.create(blueprint(0)));

        assertThat(tokens()).hasSize(1);
    }

    @Test
    void whatEc2CannotTakeIsRefusedBeforeTheLaunch() {
        var most = new Confidential("ü".repeat(8192));
        assertThat(aws.failure(cloud -> cloud.create(
                        new Blueprint(MARK, "a", IMAGE, SMALL, Map.of(), new Confidential(most.text() + "!"), 0))))
                .startsWith("INVALID")
                .contains("16385 bytes", "at most 16384");
        assertThat(aws.failure(
                        cloud -> cloud.create(new Blueprint(MARK, "a", IMAGE, SMALL, Map.of("ssd", 1L), null, 0))))
                .startsWith("INVALID")
                .contains("no volume type ssd", "gp3");
        assertThat(tokens()).isEmpty();

        aws.ask(cloud -> cloud.create(new Blueprint(MARK, "a", IMAGE, SMALL, Map.of(), most, 0)));
        assertThat(tokens()).hasSize(1);
    }

    @Test
    void aLookUpThatBreaksLeavesNoDoubt() {
        aws.refuses("DescribeImages", 500, "InternalError");

        assertThat(aws.failure(cloud -> cloud.create(blueprint(0)))).startsWith("BUSY");
    }

    @Test
    void aNameFindsNoStrangersImage() {
        aws.ask(cloud -> cloud.check("ubuntu/noble", false));
        assertThat(aws.last("DescribeImages"))
                .containsEntry("Owner.1", "self")
                .containsEntry("Owner.2", "amazon")
                .containsEntry("Filter.1.Value.1", "ubuntu/noble");

        aws.ask(cloud -> cloud.check("111122223333/ubuntu/noble", false));
        assertThat(aws.last("DescribeImages"))
                .containsEntry("Owner.1", "111122223333")
                .doesNotContainKey("Owner.2")
                .containsEntry("Filter.1.Value.1", "ubuntu/noble");
    }

    @Test
    void theCheckNamesWhatIsWrongWithAnImage() {
        aws.lists("DescribeImages", "imagesSet");
        assertThat(check()).contains("has no image base");
        aws.lists("DescribeImages", "imagesSet", image("available"), image("available"));
        assertThat(check()).contains("2 images are named base");
        aws.lists("DescribeImages", "imagesSet", image("pending"));
        assertThat(check()).contains("base is pending");
    }

    @Test
    void theCheckNamesWhatIsWrongWithANetwork() {
        aws.lists("DescribeVpcs", "vpcSet");
        assertThat(check()).contains("no default VPC");

        aws.open("{\"internalNetwork\": \"inner\", \"zone\": \"eu-west-1b\", \"securityGroups\": [\"web\"]}");
        aws.lists("DescribeSubnets", "subnetSet");
        assertThat(check()).contains("no subnet inner");
        aws.lists("DescribeSubnets", "subnetSet", SUBNET.replace("1b", "1a"));
        assertThat(check()).contains("not in zone eu-west-1b");
        aws.lists("DescribeSubnets", "subnetSet", SUBNET, SUBNET);
        assertThat(check()).contains("2 subnets are named inner");

        aws.lists("DescribeSubnets", "subnetSet", SUBNET);
        aws.lists("DescribeSecurityGroups", "securityGroupInfo");
        assertThat(check()).contains("vpc-2 has no security group web");
        aws.lists("DescribeSecurityGroups", "securityGroupInfo", "<groupId>sg-1</groupId><groupName>web</groupName>");
        aws.lists("DescribeInternetGateways", "internetGatewaySet");
        assertThat(check()).contains("vpc-2 has no internet gateway");
        assertThat(aws.actions()).allMatch(action -> action.startsWith("Describe"));
    }

    private String check() {
        String failure = aws.failure(cloud -> cloud.check("base", true));
        assertThat(failure).startsWith("INVALID");
        return failure;
    }

    private List<String> tokens() {
        return aws.calls("RunInstances").stream()
                .map(call -> call.fields().get("ClientToken"))
                .toList();
    }
}
