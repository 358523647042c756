package dev.muster.provider.aws;

import dev.muster.model.CloudLogins;
import dev.muster.model.Confidential;
import dev.muster.model.Settings;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.CloudHttp;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

/** Requests to the services of one region, signed with the key that it is given. It looks for no other. */
final class SignedHttp {
    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private final CloudLogins.Aws login;
    private final AwsCredentialsIdentity identity;
    private final CloudHttp http;

    /** Throws {@link CloudFault} if the credentials cannot be used. */
    SignedHttp(Vertx vertx, Settings settings, CloudLogins.Aws login) {
        this.login = login;
        identity = identityOf(login);
        http = new CloudHttp(vertx, settings, login.certificateAuthority(), false);
    }

    static URI url(CloudLogins.Aws login, String service) {
        String endpoint = login.endpoint();
        if (endpoint != null) return URI.create(endpoint);
        String domain = login.region().startsWith("cn-") ? "amazonaws.com.cn" : "amazonaws.com";
        return URI.create("https://%s.%s.%s/".formatted(service, login.region(), domain));
    }

    Future<CloudHttp.Reply> post(String service, Query query) {
        return post(service, Map.of("Content-Type", "application/x-www-form-urlencoded; charset=utf-8"), query.form());
    }

    Future<CloudHttp.Reply> post(String service, Map<String, String> headers, String body) {
        URI url = url(login, service);
        var request = SdkHttpRequest.builder().method(SdkHttpMethod.POST).uri(url);
        headers.forEach(request::putHeader);
        var signed = new HashMap<String, String>();
        signer.sign(signing -> signing.identity(identity)
                        .request(request.build())
                        .payload(ContentStreamProvider.fromUtf8String(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                        .putProperty(AwsV4HttpSigner.REGION_NAME, login.region()))
                .request()
                .forEachHeader((name, values) -> signed.put(name, String.join(",", values)));
        return http.send(HttpMethod.POST, url, signed, Buffer.buffer(body));
    }

    /** A complaint about a signature repeats the headers. */
    String withoutSecrets(String message) {
        return identity instanceof AwsSessionCredentialsIdentity session
                ? message.replace(session.sessionToken(), "(hidden)")
                : message;
    }

    void close() {
        http.close();
    }

    private static AwsCredentialsIdentity identityOf(CloudLogins.Aws login) {
        String secret = pasted("secretAccessKey", login.secretAccessKey());
        return login.sessionToken() == null
                ? AwsCredentialsIdentity.create(login.accessKeyId(), secret)
                : AwsSessionCredentialsIdentity.create(
                        login.accessKeyId(), secret, pasted("sessionToken", login.sessionToken()));
    }

    /** A secret is often pasted with its line break. */
    private static String pasted(String field, @Nullable Confidential secret) {
        String text = secret == null ? "" : secret.text().strip();
        if (!text.matches("[!-~]+"))
            throw new CloudFault(
                    CloudFault.Sort.DENIED,
                    "The ProviderConfig's aws.%s must be ASCII letters, digits or signs, without spaces."
                            .formatted(field));
        return text;
    }
}
