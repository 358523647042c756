package dev.muster.provider.cloud.kubeadm;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.rpc.pki.CertifiedKey;
import dev.muster.rpc.pki.PemKeys;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Generates the authorities, keys and tokens of a new cluster. */
public final class ClusterKeys {
    private static final Duration VALIDITY = Duration.ofDays(7305);
    private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789";
    /** The names that kubeadm would give them, by the stems of their files. */
    private static final Map<String, String> AUTHORITIES =
            Map.of("ca", "kubernetes", "front-proxy-ca", "front-proxy-ca", "etcd/ca", "etcd-ca");

    private ClusterKeys() {}

    /** It blocks. The result has {@code kubernetes}, with the authority and an administrator's token, and {@code kubeadm}. */
    public static Credentials generate() {
        var files = new HashMap<String, Confidential>();
        AUTHORITIES.forEach((stem, name) -> {
            CertifiedKey authority = CertifiedKey.authority(name, VALIDITY);
            files.put(stem + ".crt", new Confidential(authority.certificate()));
            files.put(stem + ".key", authority.key());
        });
        PemKeys serviceAccounts = PemKeys.generate();
        files.put("sa.key", serviceAccounts.privateKey());
        files.put("sa.pub", new Confidential(serviceAccounts.publicKey()));
        String authority = Objects.requireNonNull(files.get("ca.crt")).text();
        return new Credentials(
                null,
                new Credentials.Kubernetes(authority, null, false, new Confidential(random(48)), null, null, null),
                null,
                null,
                null,
                null,
                null,
                new Credentials.Kubeadm(new Confidential(random(6) + "." + random(16)), files));
    }

    private static String random(int length) {
        return new SecureRandom()
                .ints(length, 0, ALPHABET.length())
                .mapToObj(at -> ALPHABET.substring(at, at + 1))
                .collect(Collectors.joining());
    }
}
