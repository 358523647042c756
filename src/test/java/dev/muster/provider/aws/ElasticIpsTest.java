package dev.muster.provider.aws;

import static dev.muster.provider.aws.ScriptedAws.MARK;
import static dev.muster.provider.aws.ScriptedAws.marked;
import static dev.muster.provider.aws.ScriptedAws.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Machine;
import dev.muster.model.PublicAddress;
import dev.muster.provider.Cloud;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ElasticIpsTest {
    private static final PublicAddress ADDRESS = new PublicAddress("eipalloc-1", "127.0.0.8", MARK, null);
    private static final String LISTED =
            "<allocationId>eipalloc-1</allocationId><publicIp>127.0.0.8</publicIp>" + marked();

    @AutoClose
    private final ScriptedAws aws = new ScriptedAws();

    @Test
    void anAddressIsMarkedAsItIsAllocated() {
        aws.accepts("AllocateAddress");
        aws.lists(
                "DescribeAddresses",
                "addressesSet",
                LISTED + "<instanceId/>",
                "<allocationId>eipalloc-2</allocationId>");

        aws.ask(cloud -> cloud.reserve(MARK));

        assertThat(aws.last("AllocateAddress"))
                .containsEntry("Domain", "vpc")
                .containsEntry("TagSpecification.1.ResourceType", "elastic-ip")
                .containsEntry("TagSpecification.1.Tag.1.Value", MARK.text());
        assertThat(aws.ask(Cloud::holdings).addresses()).containsExactly(ADDRESS);
    }

    @Test
    void anAddressIsNotTakenFromAnotherMachine() {
        aws.refuses("AssociateAddress", 400, "Resource.AlreadyAssociated");

        assertThat(aws.failure(cloud ->
                        cloud.attach(ADDRESS, new Machine("i-1", "web-1", MARK, Machine.State.RUNNING, null, ""))))
                .startsWith("BUSY");
        assertThat(aws.last("AssociateAddress"))
                .containsEntry("AllowReassociation", "false")
                .containsEntry("InstanceId", "i-1");
    }

    @Test
    void itIsDisassociatedBeforeItIsReleasedEvenIfItWasLastSeenFree() {
        aws.lists("DescribeAddresses", "addressesSet", LISTED + "<associationId>eipassoc-1</associationId>");
        aws.refuses("DisassociateAddress", 400, "InvalidAssociationID.NotFound");
        aws.accepts("ReleaseAddress");

        aws.ask(cloud -> cloud.release(ADDRESS));

        assertThat(aws.actions()).containsExactly("DescribeAddresses", "DisassociateAddress", "ReleaseAddress");
        assertThat(aws.last("DisassociateAddress")).containsEntry("AssociationId", "eipassoc-1");
    }

    @Test
    void oneThatIsNotListedIsGoneUnlessItIsNew() {
        aws.on("AllocateAddress", call -> result(call, LISTED));
        aws.ask(cloud -> cloud.reserve(MARK));
        assertThat(aws.failure(cloud -> cloud.release(ADDRESS))).startsWith("BUSY");

        aws.pass(Duration.ofMinutes(3));
        aws.ask(cloud -> cloud.release(ADDRESS));
        aws.ask(cloud -> cloud.detach(ADDRESS));
        assertThat(aws.actions()).containsOnly("AllocateAddress", "DescribeAddresses");
    }
}
