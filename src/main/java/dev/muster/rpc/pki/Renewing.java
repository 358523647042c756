package dev.muster.rpc.pki;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** A server's identity. The handshake that finds it due replaces it, so no timer can be missed while a machine sleeps. */
public final class Renewing implements Supplier<Identity> {
    private final Issuer issuer;
    private final List<String> names;
    private final Duration lifetime;
    private final InstantSource clock;
    private Identity current;

    public Renewing(Issuer issuer, Collection<String> names, Duration lifetime, InstantSource clock) {
        this.issuer = issuer;
        this.names = List.copyOf(names);
        this.lifetime = lifetime;
        this.clock = clock;
        current = issuer.server(names, clock.instant(), lifetime);
    }

    @Override
    public synchronized Identity get() {
        Instant now = clock.instant();
        boolean clockWentBack =
                now.isBefore(current.certificate().getNotBefore().toInstant());
        if (clockWentBack || !now.isBefore(Issuer.renewalOf(current.certificate())))
            current = issuer.server(names, now, lifetime);
        return current;
    }
}
