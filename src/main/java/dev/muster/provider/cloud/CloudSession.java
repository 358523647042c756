package dev.muster.provider.cloud;

import dev.muster.model.CloudAccount;
import dev.muster.model.Credentials;
import dev.muster.model.Settings;
import dev.muster.provider.Cloud;
import dev.muster.provider.CloudFault;
import dev.muster.provider.CredentialSource;
import dev.muster.provider.Provider;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A cloud account with its present credentials. */
public final class CloudSession {
    private final Vertx vertx;
    private final Settings settings;
    private final Provider provider;
    private final CredentialSource source;
    private CloudAccount account;
    private @Nullable Credentials credentials;
    private @Nullable Cloud cloud;

    public CloudSession(Vertx vertx, Settings settings, Provider provider, CloudAccount account) {
        this.vertx = vertx;
        this.settings = settings;
        this.provider = provider;
        this.account = account;
        source = new CredentialSource(vertx, () -> this.account.config());
    }

    public void follow(CloudAccount changed) {
        if (changed.equals(account)) return;
        account = changed;
        close();
    }

    /** Looks the credentials up, and signs in anew if they have changed. */
    public Future<Cloud> cloud() {
        if (account.config() == null) return Future.succeededFuture().map(none -> open(null));
        return source.current()
                .recover(cause ->
                        Future.failedFuture(new CloudFault(CloudFault.Sort.DENIED, String.valueOf(cause.getMessage()))))
                .map(this::open);
    }

    /** Calls in flight get their time. */
    public void close() {
        Cloud old = cloud;
        cloud = null;
        if (old != null) vertx.setTimer(settings.clouds().timeout().toMillis(), timer -> old.close());
    }

    private Cloud open(@Nullable Credentials current) {
        if (!Objects.equals(current, credentials)) close();
        credentials = current;
        if (cloud == null)
            cloud = provider.cloud(vertx, settings, account, current)
                    .orElseThrow(() -> new CloudFault(
                            CloudFault.Sort.DENIED,
                            "Provider %s cannot make machines with these credentials. Its ProviderConfig needs spec.%1$s."
                                    .formatted(provider.name())));
        return cloud;
    }
}
