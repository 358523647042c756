package dev.muster.provider.cloud;

import dev.muster.model.Confidential;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.provider.CloudFault;
import dev.muster.provider.Echo;
import dev.muster.rpc.dial.Barred;
import dev.muster.rpc.dial.Dialer;
import dev.muster.rpc.pki.Certificates;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.URI;
import java.security.cert.CertificateException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Requests to a cloud, each within a time and a size. It follows no redirect, and uses no proxy. */
public final class CloudHttp {
    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_CONNECTIONS = 16;

    private final HttpClient client;
    private final Settings settings;

    public record Reply(int status, MultiMap headers, Buffer body) {
        public boolean isSuccess() {
            return status / 100 == 2;
        }

        /** For the reply to a request that had the secret in it. */
        public Reply without(Confidential secret) {
            return isSuccess()
                    ? this
                    : new Reply(status, headers, Buffer.buffer(Echo.without(secret, body.toString())));
        }
    }

    /** Throws {@link CloudFault} if the authority, in PEM, cannot be read. Without one, the JVM's own are trusted. */
    public CloudHttp(Vertx vertx, Settings settings, @Nullable String authority, boolean trustsAll) {
        this.settings = settings;
        var options = new HttpClientOptions()
                .setTrustAll(trustsAll)
                .setVerifyHost(!trustsAll)
                .setKeepAliveTimeout(4);
        if (authority != null && !trustsAll) {
            try {
                Certificates.read(authority);
            } catch (CertificateException unreadable) {
                throw new CloudFault(
                        CloudFault.Sort.DENIED, "The certificateAuthority cannot be read as X.509 certificates.");
            }
            options.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(authority)));
        }
        client = new Dialer(vertx, settings.dial())
                .guard(vertx.createHttpClient(
                        options,
                        new PoolOptions().setHttp1MaxSize(MOST_CONNECTIONS).setMaxWaitQueueSize(1000)));
    }

    /** Any status is a reply. It fails with a {@link CloudFault} if nothing was sent. */
    public Future<Reply> send(HttpMethod method, URI url, Map<String, String> headers, @Nullable Buffer body) {
        boolean tls = "https".equalsIgnoreCase(url.getScheme());
        if (url.getHost() == null || url.getPort() > 65_535 || !(tls || "http".equalsIgnoreCase(url.getScheme())))
            return Future.failedFuture(CloudFault.invalid(url + " is no HTTP URL."));
        long limit = settings.clouds().timeout().toMillis();
        var options = new RequestOptions()
                .setMethod(method)
                .setSsl(tls)
                .setHost(url.getHost())
                .setPort(url.getPort() >= 0 ? url.getPort() : tls ? 443 : 80)
                .setURI((url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                        + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()))
                .setConnectTimeout(limit);
        headers.forEach(options::putHeader);
        return client.request(options)
                .compose(
                        request -> (body == null ? request.send() : request.send(body))
                                .compose(CloudHttp::read)
                                .timeout(limit, TimeUnit.MILLISECONDS)
                                .recover(cause -> {
                                    request.reset();
                                    return Future.failedFuture(new IOException(
                                            "%s gave no answer: %s"
                                                    .formatted(
                                                            url.getAuthority(),
                                                            cause instanceof TimeoutException
                                                                    ? "none came within "
                                                                            + Spelling.of(settings.clouds()
                                                                                    .timeout())
                                                                    : cause.getMessage()),
                                            cause));
                                }),
                        cause -> Future.failedFuture(unsent(url, cause)));
    }

    public void close() {
        client.close();
    }

    private static Future<Reply> read(HttpClientResponse response) {
        Promise<Reply> reply = Promise.promise();
        Buffer body = Buffer.buffer();
        response.exceptionHandler(reply::tryFail)
                .handler(part -> {
                    if (body.length() + part.length() > MOST_BYTES) reply.tryFail("it is longer than 64Mi");
                    else body.appendBuffer(part);
                })
                .endHandler(end -> reply.tryComplete(new Reply(response.statusCode(), response.headers(), body)));
        return reply.future();
    }

    private static CloudFault unsent(URI url, Throwable failure) {
        if (failure instanceof Barred barred) return new CloudFault(CloudFault.Sort.DENIED, barred.reason());
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException)
                return new CloudFault(
                        CloudFault.Sort.DENIED,
                        "The certificate of %s is not trusted: %s. In the ProviderConfig, use a name that it has, and give its issuer as certificateAuthority."
                                .formatted(url.getAuthority(), cause.getMessage()));
        }
        return new CloudFault(
                CloudFault.Sort.UNREACHED,
                "%s cannot be reached: %s".formatted(url.getAuthority(), failure.getMessage()));
    }
}
