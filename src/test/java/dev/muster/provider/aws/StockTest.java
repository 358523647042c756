package dev.muster.provider.aws;

import static dev.muster.provider.aws.ScriptedAws.SMALL;
import static dev.muster.provider.aws.ScriptedAws.result;
import static dev.muster.provider.aws.ScriptedAws.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Stock;
import dev.muster.provider.Cloud;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StockTest {
    private static final String QUOTA = "ServiceQuotasV20190624.GetServiceQuota";

    @AutoClose
    private final ScriptedAws aws = new ScriptedAws();

    @Test
    void roomIsTheQuotaLessWhatEverybodyUsesOfIt() {
        allowQuota();
        aws.on(
                "GetCallerIdentity",
                call -> result(
                        call, "<GetCallerIdentityResult><Account>111122223333</Account></GetCallerIdentityResult>"));
        aws.lists(
                "DescribeAccountAttributes",
                "accountAttributeSet",
                attribute("max-elastic-ips", 5),
                attribute("vpc-max-elastic-ips", 20));
        aws.lists(
                "DescribeInstanceTypes",
                "instanceTypeSet",
                type("i3.xlarge", 4, "x86_64", true),
                type("inf1.xlarge", 4, "x86_64", true));
        aws.hasInstances(
                "<instanceType>i3.xlarge</instanceType>",
                "<instanceType>m99.large</instanceType><cpuOptions><coreCount>1</coreCount><threadsPerCore>2</threadsPerCore></cpuOptions>",
                "<instanceType>i3.xlarge</instanceType><instanceLifecycle>spot</instanceLifecycle>",
                "<instanceType>inf1.xlarge</instanceType>");
        aws.lists(
                "DescribeAddresses",
                "addressesSet",
                "<publicIpv4Pool>amazon</publicIpv4Pool>",
                "<publicIpv4Pool>ipv4pool-ec2-1</publicIpv4Pool>",
                "<serviceManaged>alb</serviceManaged>");

        Stock stock = aws.ask(Cloud::stock);

        assertThat(stock.total().asMap())
                .containsEntry("cpu", 32_000L)
                .containsEntry("eips", 20L)
                .containsKey("storage/gp3");
        assertThat(stock.used().asMap()).isEqualTo(Map.of("cpu", 6000L, "eips", 1L));
        assertThat(stock.identity()).isEqualTo("aws:111122223333:eu-west-1");
        assertThat(aws.calls(QUOTA).get(0).body()).contains("L-1216C47A");
        assertThat(aws.calls(QUOTA).get(0).headers().get("Authorization")).contains("/eu-west-1/servicequotas/");
    }

    @Test
    void aLimitThatMayNotBeReadIsUnknown() {
        aws.refuses("DescribeAccountAttributes", 403, "UnauthorizedOperation");

        Stock stock = aws.ask(Cloud::stock);

        assertThat(stock.total().asMap()).doesNotContainKeys("cpu", "memory", "eips");
        assertThat(stock.identity()).isNull();
    }

    @Test
    void aKnownQuotaOutlastsThrottlingButNotARefusal() {
        allowQuota();
        aws.ask(Cloud::stock);

        aws.on(QUOTA, call -> new ScriptedAws.Reply(400, "{\"__type\": \"TooManyRequestsException\"}"));
        aws.pass(Duration.ofMinutes(6));
        assertThat(aws.ask(Cloud::stock).total().get("cpu")).isEqualTo(32_000);

        aws.on(QUOTA, call -> new ScriptedAws.Reply(400, "{\"__type\": \"AccessDeniedException\"}"));
        aws.pass(Duration.ofMinutes(6));
        assertThat(aws.ask(Cloud::stock).total().has("cpu")).isFalse();
    }

    @Test
    void flavorsAreThePlainTypesAndOnlyCurrentGeneralX86OnesAreAutomatic() {
        aws.lists(
                "DescribeInstanceTypes",
                "instanceTypeSet",
                type("t3.small", 2, "x86_64", true),
                type("m7i-flex.large", 2, "x86_64", true),
                type("m7g.large", 2, "arm64", true),
                type("m3.large", 2, "x86_64", false),
                type("c7i.large", 2, "x86_64", true),
                type("m5d.large", 2, "x86_64", true),
                type("m7i.48xlarge", 192, "x86_64", true),
                type("m5.metal", 2, "x86_64", true),
                type("g5.xlarge", 4, "x86_64", true));

        assertThat(aws.ask(Cloud::stock).flavors())
                .contains(SMALL)
                .map(flavor -> flavor.name() + " " + flavor.automatic())
                .containsExactly(
                        "m7i-flex.large true", "t3.small true", "c7i.large false", "m7g.large false", "m3.large false");
    }

    @Test
    void aZoneHasOnlyItsOwnFlavors() {
        aws.open("{\"zone\": \"eu-west-1b\"}");
        aws.lists("DescribeAvailabilityZones", "availabilityZoneInfo", "<zoneName>eu-west-1b</zoneName>");
        aws.lists(
                "DescribeInstanceTypes",
                "instanceTypeSet",
                type("t3.small", 2, "x86_64", true),
                type("m5.large", 2, "x86_64", true));
        aws.lists("DescribeInstanceTypeOfferings", "instanceTypeOfferingSet", "<instanceType>t3.small</instanceType>");

        assertThat(aws.ask(Cloud::stock).flavors()).containsExactly(SMALL);
    }

    @Test
    void typesAreRememberedForAnHourAndAFailureIsNot() {
        aws.refuses("DescribeInstanceTypes", 503, "RequestLimitExceeded");
        assertThat(aws.failure(Cloud::stock)).startsWith("BUSY");
        aws.lists("DescribeInstanceTypes", "instanceTypeSet");
        aws.ask(Cloud::stock);
        aws.pass(Duration.ofMinutes(59));
        aws.ask(Cloud::stock);
        assertThat(aws.calls("DescribeInstanceTypes")).hasSize(2);

        aws.pass(Duration.ofMinutes(2));
        aws.ask(Cloud::stock);
        assertThat(aws.calls("DescribeInstanceTypes")).hasSize(3);
    }

    private void allowQuota() {
        aws.on(
                QUOTA,
                call -> new ScriptedAws.Reply(200, "{\"Quota\": {\"QuotaCode\": \"L-1216C47A\", \"Value\": 32.0}}"));
    }

    private static String attribute(String name, int value) {
        return "<attributeName>" + name + "</attributeName>"
                + set("attributeValueSet", "<attributeValue>" + value + "</attributeValue>");
    }

    private static String type(String name, int vcpus, String architecture, boolean current) {
        return """
                <instanceType>%s</instanceType><currentGeneration>%b</currentGeneration>
                <vCpuInfo><defaultVCpus>%d</defaultVCpus></vCpuInfo><memoryInfo><sizeInMiB>2048</sizeInMiB></memoryInfo>
                <processorInfo>%s</processorInfo>""".formatted(name, current, vcpus, set("supportedArchitectures", architecture));
    }
}
