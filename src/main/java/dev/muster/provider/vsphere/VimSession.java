package dev.muster.provider.vsphere;

import dev.muster.model.CloudLogins;
import dev.muster.model.Confidential;
import dev.muster.model.Settings;
import dev.muster.provider.CloudFault;
import dev.muster.provider.cloud.CloudHttp;
import dev.muster.provider.cloud.Xml;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls to the vim25 API of one vCenter, in a session that is opened when it is needed. */
final class VimSession {
    private static final String COOKIE = "vmware_soap_session=";
    private static final Moref SERVICE = new Moref("ServiceInstance", "ServiceInstance");

    private final CloudHttp http;
    private final CloudLogins.Vsphere credentials;
    private final URI url;
    private final Duration lockout;
    private @Nullable Future<Login> login;
    private long triedAt;
    private boolean closed;

    /** One session. Views and paging tokens end with it. */
    final class Login {
        private final Xml content;
        private final String cookie;

        private Login(Xml content, String cookie) {
            this.content = content;
            this.cookie = cookie;
        }

        /** A part of the service content, such as {@code propertyCollector}. */
        Moref service(String name) {
            return Moref.of(required(content, name));
        }

        /** The same under every address of this vCenter. */
        String vcenter() {
            return content.textAt("about", "instanceUuid").orElse(url.getAuthority());
        }

        /** Gives the response element, or fails with a {@link VimFault}. */
        Future<Xml> call(String method, Moref target, Markup... arguments) {
            return post(cookie, method, target, arguments).map(reply -> response(method, reply));
        }
    }

    VimSession(Vertx vertx, Settings settings, CloudLogins.Vsphere credentials) {
        this.credentials = credentials;
        http = new CloudHttp(vertx, settings, credentials.certificateAuthority(), credentials.insecureSkipTlsVerify());
        String base = credentials.url().replaceFirst("/+$", "");
        url = URI.create(URI.create(base).getRawPath().isEmpty() ? base + "/sdk" : base);
        lockout = settings.clouds().timeout();
    }

    /** If the session turns out to have ended, all the work is done once more in a new one. So it must change at most one thing. */
    <T> Future<T> within(Function<Login, Future<T>> work) {
        Future<Login> used = current();
        return used.compose(work).recover(cause -> {
            if (!VimFault.is(cause, VimFault.NOT_AUTHENTICATED)) return Future.failedFuture(cause);
            if (used.equals(login)) login = null;
            return current().compose(work);
        });
    }

    void close() {
        Future<Login> last = closed || login == null ? Future.failedFuture("There is no session.") : login;
        closed = true;
        last.compose(open -> open.call("Logout", open.service("sessionManager")))
                .onComplete(over -> http.close());
    }

    /** Throws if a reply lacks what the API promises, which leaves the outcome of its call unknown. */
    static Xml required(Xml parent, String name) {
        return parent.first(name)
                .orElseThrow(() ->
                        new IllegalStateException("vCenter sent a %s without %s.".formatted(parent.name(), name)));
    }

    private Future<Login> current() {
        if (closed)
            return Future.failedFuture(
                    new CloudFault(CloudFault.Sort.BUSY, "The session with vCenter has been closed."));
        // Single sign-on locks an account after a few wrong passwords, so a refused one is not sent at every poll.
        if (login == null
                || (login.failed()
                        && !(VimFault.is(login.cause(), "InvalidLogin")
                                && System.nanoTime() - triedAt < lockout.toNanos()))) {
            triedAt = System.nanoTime();
            login = post(null, "RetrieveServiceContent", SERVICE)
                    .map(this::serviceContent)
                    .compose(this::signIn);
        }
        return login;
    }

    private Xml serviceContent(CloudHttp.Reply reply) {
        if (reply.status() < 500 && reply.status() != 429 && body(reply).isEmpty())
            throw CloudFault.invalid(
                    "%s answers with status %d and no SOAP. Give a url such as https://vcenter.example.com/sdk."
                            .formatted(url, reply.status()));
        Xml content = required(response("RetrieveServiceContent", reply), "returnval");
        if (content.textAt("about", "apiType").equals(Optional.of("HostAgent")))
            throw CloudFault.invalid(url + " is an ESXi host, which cannot clone. Give the url of its vCenter.");
        return content;
    }

    private Future<Login> signIn(Xml content) {
        Confidential password = credentials.password();
        if (password == null)
            throw new CloudFault(CloudFault.Sort.DENIED, "The ProviderConfig needs spec.vsphere.password.");
        return post(
                        null,
                        "Login",
                        Moref.of(required(content, "sessionManager")),
                        Markup.text("userName", credentials.username()),
                        Markup.text("password", password.text()))
                .map(reply -> {
                    response("Login", reply.without(password));
                    return new Login(
                            content,
                            reply.headers().getAll("Set-Cookie").stream()
                                    .filter(cookie -> cookie.startsWith(COOKIE))
                                    .map(cookie -> cookie.split(";", 2)[0])
                                    .findFirst()
                                    .orElseThrow(
                                            () -> new CloudFault(
                                                    CloudFault.Sort.DENIED,
                                                    "vCenter took the password, but no session cookie came back. Check any proxy in front of it.")));
                });
    }

    private Future<CloudHttp.Reply> post(@Nullable String cookie, String method, Moref target, Markup... arguments) {
        var headers =
                new HashMap<>(Map.of("Content-Type", "text/xml; charset=utf-8", "SOAPAction", "\"urn:vim25/6.5\""));
        if (cookie != null) headers.put("Cookie", cookie);
        return http.send(HttpMethod.POST, url, headers, Markup.envelope(method, target, arguments));
    }

    private Xml response(String method, CloudHttp.Reply reply) {
        if (reply.status() == 429) throw new CloudFault(CloudFault.Sort.BUSY, "vCenter is throttling requests.");
        Optional<Xml> body = body(reply);
        Optional<Xml> fault = body.flatMap(found -> found.first("Fault"));
        if (fault.isPresent()) throw VimFault.thrown(fault.get());
        return body.filter(found -> reply.isSuccess())
                .flatMap(found -> found.first(method + "Response"))
                .orElseThrow(() -> new IllegalStateException("%s answers %s with status %d and no result."
                        .formatted(url.getAuthority(), method, reply.status())));
    }

    private static Optional<Xml> body(CloudHttp.Reply reply) {
        return Xml.parse(reply.body())
                .filter(root -> root.name().equals("Envelope"))
                .flatMap(root -> root.first("Body"));
    }
}
