package dev.muster.provider.vsphere;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Holdings;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.server.TestKeys;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AuthorityTest {
    @RegisterExtension
    final Lab lab = new Lab(new HttpServerOptions()
            .setSsl(true)
            .setKeyCertOptions(new PemKeyCertOptions()
                    .setCertValue(Buffer.buffer(TestKeys.first().certificate()))
                    .setKeyValue(Buffer.buffer(TestKeys.first().key()))));

    @Test
    void noPasswordGoesToAVcenterThatIsNotTrusted() {
        assertThat(lab.refusal(CloudFault.Sort.DENIED, Cloud::holdings)).contains("certificateAuthority");

        lab.signOut();
        lab.authority = TestKeys.first().certificate();
        assertThat(lab.refusal(CloudFault.Sort.DENIED, Cloud::holdings)).contains("No subject alternative names");
        assertThat(lab.vcenter.calls).isEmpty();

        lab.signOut();
        lab.trustsAll = true;
        assertThat(lab.ask(Cloud::holdings)).isEqualTo(Holdings.NONE);
    }
}
