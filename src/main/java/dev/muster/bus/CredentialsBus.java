package dev.muster.bus;

import dev.muster.model.Credentials;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import java.time.Duration;

/** How providers get credentials, which profiles never carry. */
public final class CredentialsBus {
    /** Of the {@code ProviderConfig} with this key. It fails while no controller serves. */
    public static final Address<Key, Outcome<Credentials>> OF =
            Address.ofController("controller.credentials", Duration.ofSeconds(2));

    private CredentialsBus() {}
}
