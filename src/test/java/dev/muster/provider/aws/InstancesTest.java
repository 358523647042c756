package dev.muster.provider.aws;

import static dev.muster.provider.aws.ScriptedAws.MARK;
import static dev.muster.provider.aws.ScriptedAws.blueprint;
import static dev.muster.provider.aws.ScriptedAws.error;
import static dev.muster.provider.aws.ScriptedAws.instance;
import static dev.muster.provider.aws.ScriptedAws.marked;
import static dev.muster.provider.aws.ScriptedAws.result;
import static dev.muster.provider.aws.ScriptedAws.set;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Machine;
import dev.muster.provider.Cloud;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InstancesTest {
    private static final Machine MACHINE = new Machine("i-1", "web-1", MARK, Machine.State.RUNNING, "127.0.0.9", "");

    @AutoClose
    private final ScriptedAws aws = new ScriptedAws();

    @Test
    void onlyMarkedInstancesThatAreNotGoneAreListed() {
        aws.hasInstances(
                instance("i-1", "running", marked() + "<privateIpAddress>127.0.0.9</privateIpAddress>"),
                instance("i-2", "pending", marked()),
                instance("i-3", "stopping", marked()),
                instance("i-4", "stopped", because("Server.ScheduledStop")),
                instance("i-5", "shutting-down", because("Client.UserInitiatedShutdown")),
                instance("i-6", "terminated", because("Client.UserInitiatedShutdown")),
                instance("i-7", "running", set("tagSet", "<key>muster</key><value>somebody's</value>")));

        assertThat(machines())
                .startsWith(MACHINE)
                .map(machine -> machine.id() + " " + machine.state())
                .containsExactly("i-1 RUNNING", "i-2 BUILDING", "i-3 BUILDING", "i-4 OFF", "i-5 DELETING");
    }

    @Test
    void oneThatEndsAtLaunchIsFailedUntilItIsDeleted() {
        aws.hasInstances(
                instance("i-1", "terminated", because("Server.InsufficientInstanceCapacity")),
                instance("i-2", "shutting-down", because("Client.VolumeLimitExceeded")));
        List<Machine> failed = machines();
        assertThat(failed)
                .map(machine -> machine.state() + " " + machine.message())
                .containsExactly(
                        "FAILED Server.InsufficientInstanceCapacity: Why.", "FAILED Client.VolumeLimitExceeded: Why.");

        aws.refuses("TerminateInstances", 503, "RequestLimitExceeded");
        assertThat(aws.failure(cloud -> cloud.delete(failed.get(0)))).startsWith("BUSY");
        assertThat(machines()).isEqualTo(failed);

        aws.accepts("TerminateInstances");
        for (Machine machine : failed) aws.ask(cloud -> cloud.delete(machine));
        assertThat(machines())
                .map(machine -> machine.id() + " " + machine.state())
                .containsExactly("i-2 DELETING");
        assertThat(aws.last("DeleteTags")).containsEntry("ResourceId.1", "i-2").containsEntry("Tag.1.Key", "muster");
    }

    @Test
    void notFoundMeansNotYetForANewInstanceAndGoneForAnOldOne() {
        aws.ask(cloud -> cloud.create(blueprint(0)));
        aws.refuses("TerminateInstances", 400, "InvalidInstanceID.NotFound");
        assertThat(aws.failure(cloud -> cloud.delete(MACHINE))).startsWith("BUSY");

        aws.pass(Duration.ofMinutes(3));
        assertThat(aws.failure(cloud -> cloud.delete(MACHINE))).isEqualTo("It succeeded.");
    }

    @Test
    void oneThatIsOffIsStarted() {
        aws.accepts("StartInstances");

        aws.ask(cloud -> cloud.start(MACHINE, blueprint(0)));

        assertThat(aws.last("StartInstances")).containsEntry("InstanceId.1", "i-1");
    }

    @Test
    void theConsoleOfAnOlderTypeIsReadToo() {
        String output = Base64.getEncoder().encodeToString("one\r\ntwo\r\nthree\r\n".getBytes(UTF_8));
        aws.on(
                "GetConsoleOutput",
                call -> call.fields().get("Latest").equals("true")
                        ? error(400, "UnsupportedOperation", "Not Nitro.")
                        : result(call, "<output>" + output + "</output>"));
        assertThat(console()).contains("two\nthree\n");

        aws.accepts("GetConsoleOutput");
        assertThat(console()).contains("");
    }

    private Optional<String> console() {
        return aws.ask(cloud -> cloud.console(MACHINE, 2));
    }

    private List<Machine> machines() {
        return aws.ask(Cloud::holdings).machines();
    }

    private static String because(String code) {
        return marked() + "<stateReason><code>%s</code><message>%1$s: Why.</message></stateReason>".formatted(code);
    }
}
