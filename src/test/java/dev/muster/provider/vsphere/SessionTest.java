package dev.muster.provider.vsphere;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Holdings;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.provider.CloudFault.Sort;
import dev.muster.provider.vsphere.ScriptedVcenter.Answer;
import io.vertx.core.Future;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SessionTest {
    @RegisterExtension
    final Lab lab = new Lab();

    private final ScriptedVcenter vcenter = lab.vcenter;

    @Test
    void callsShareOneSessionAndClosingEndsIt() {
        lab.ask(cloud -> Future.all(cloud.holdings(), cloud.stock(), cloud.holdings()));
        assertThat(vcenter.calls("Login")).hasSize(1);
        assertThat(vcenter.views).isEmpty();

        lab.signOut();
        eventually(() -> assertThat(vcenter.sessions).isEmpty());
    }

    @Test
    void aSessionThatEndsAtAnyPointOfAListingLosesNoMachine() {
        for (int i = 1; i <= 9; i++) lab.ours("vm-" + i);
        for (String method :
                List.of("CreateContainerView", "RetrievePropertiesEx", "ContinueRetrievePropertiesEx", "DestroyView")) {
            vcenter.before.put(method, vcenter.sessions::clear);
            assertThat(lab.ask(Cloud::holdings).machines()).as(method).hasSize(9);
        }
        assertThat(vcenter.calls("Login")).hasSize(5);
    }

    @Test
    void anEndedSessionInTheMissingSetIsNoMissingMachine() {
        lab.ours("vm-1");
        vcenter.before.put("RetrievePropertiesEx", vcenter.sessions::clear);
        lab.ask(cloud -> cloud.delete(Lab.machine("vm-1")));

        assertThat(vcenter.tasks()).containsExactly("PowerOffVM_Task", "Destroy_Task");
    }

    @Test
    void aPageThatFailsFailsTheListingAndLeavesNoView() {
        for (int i = 1; i <= 5; i++) lab.ours("vm-" + i);
        vcenter.once.put("ContinueRetrievePropertiesEx", new Answer(503, "no healthy upstream"));
        assertThat(lab.failure(Cloud::holdings))
                .isNotInstanceOf(CloudFault.class)
                .hasMessageContaining("status 503");

        vcenter.once.put(
                "RetrievePropertiesEx",
                Answer.of(
                        "RetrievePropertiesEx",
                        "<returnval><token>more</token><objects><obj type='VirtualMachine'>vm-1</obj>"
                                + ScriptedVcenter.missing("name", "HostCommunication") + "</objects></returnval>"));
        assertThat(lab.failure(Cloud::holdings)).hasMessageContaining("HostCommunication");
        assertThat(vcenter.calls("CancelRetrievePropertiesEx")).hasSize(1);
        assertThat(vcenter.views).isEmpty();
    }

    @Test
    void aRefusedPasswordIsNeitherShownNorSentAgainAtOnce() {
        lab.password = "not-the-one";
        for (int poll = 0; poll < 3; poll++)
            assertThat(lab.refusal(Sort.DENIED, Cloud::stock))
                    .contains("InvalidLogin", "Check the username and password")
                    .doesNotContain("not-the-one");
        assertThat(vcenter.calls("Login")).hasSize(1);
    }

    @Test
    void throttlingPassesAndAMissingPrivilegeIsNamed() {
        vcenter.once.put("Login", new Answer(429, ""));
        assertThat(lab.refusal(Sort.BUSY, Cloud::holdings)).contains("throttling");

        vcenter.once.put(
                "CreateContainerView",
                Answer.fault(
                        "NoPermission", "<object type='Folder'>root</object><privilegeId>System.View</privilegeId>"));
        assertThat(lab.refusal(Sort.DENIED, Cloud::holdings)).contains("the privilege System.View on root");
        assertThat(lab.ask(Cloud::holdings)).isEqualTo(Holdings.NONE);
    }

    @Test
    void whatIsNoVcenterIsSaidToBeNone() {
        vcenter.once.put(
                "RetrieveServiceContent",
                Answer.of(
                        "RetrieveServiceContent",
                        "<returnval><about><apiType>HostAgent</apiType></about></returnval>"));
        assertThat(lab.refusal(Sort.INVALID, Cloud::stock)).contains("is an ESXi host");

        lab.signOut();
        lab.url += "/ui";
        assertThat(lab.refusal(Sort.INVALID, Cloud::stock)).contains("status 404 and no SOAP");
        assertThat(vcenter.calls("Login")).isEmpty();
    }
}
