package dev.muster.provider.kubernetes.client;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Credentials in the form in which they are shown to the API server. */
record Login(Tls tls, @Nullable Confidential token, Instant expires) {
    static Login of(Credentials.Kubernetes credentials) {
        return new Login(Tls.of(credentials), credentials.token(), Instant.MAX);
    }

    boolean lastsFor(Duration time) {
        return expires.isAfter(Instant.now().plus(time));
    }
}
