package dev.muster.bus;

import dev.muster.model.Confidential;
import dev.muster.model.TlsFacts;
import java.time.Duration;

/** What the parts of one process ask about its TLS. None of it goes to another member. */
public final class TlsBus {
    /** The certificate and the key of the installation's authority, in PEM. The store makes it at the first ask. */
    public static final Address<Empty, Confidential> AUTHORITY =
            new Address<>("store.authority", Duration.ofSeconds(30));

    public static final Address<Empty, TlsFacts> FACTS = new Address<>("tls.facts", Duration.ofSeconds(45));

    private TlsBus() {}
}
