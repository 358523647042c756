package dev.muster.rpc.pki;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** Asks at each handshake which identity to show, so that a new one needs no new listener. */
final class LiveKeys extends X509ExtendedKeyManager {
    private static final int KEPT = 8;

    private final Function<SSLEngine, Identity> choice;

    /** A handshake fetches the key and the chain one after the other, and a renewal may come between. */
    private final Map<String, Identity> recent = new LinkedHashMap<>(16, 0.75f, true);

    LiveKeys(Function<SSLEngine, Identity> choice) {
        this.choice = choice;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return alias(List.of(keyType), choice.apply(engine));
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return alias(List.of(keyTypes), choice.apply(engine));
    }

    @Override
    public synchronized X509Certificate @Nullable [] getCertificateChain(String alias) {
        Identity identity = recent.get(alias);
        return identity == null ? null : identity.chain().toArray(X509Certificate[]::new);
    }

    @Override
    public synchronized @Nullable PrivateKey getPrivateKey(String alias) {
        Identity identity = recent.get(alias);
        return identity == null ? null : identity.key();
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }

    private synchronized @Nullable String alias(List<String> keyTypes, Identity identity) {
        if (!keyTypes.contains(identity.key().getAlgorithm())) return null;
        String alias = Pin.of(identity.certificate()).hex();
        recent.put(alias, identity);
        if (recent.size() > KEPT) recent.remove(recent.keySet().iterator().next());
        return alias;
    }
}
