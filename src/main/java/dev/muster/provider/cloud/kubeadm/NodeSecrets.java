package dev.muster.provider.cloud.kubeadm;

import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.rpc.pki.Certificates;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The parts of a cluster's credentials that its nodes need. */
record NodeSecrets(String authority, Confidential adminToken, Confidential joinToken, Map<String, Confidential> files) {
    static final String TOKEN_FILE = "tokens.csv";

    static NodeSecrets of(Credentials keys) {
        Credentials.Kubernetes access = keys.kubernetes();
        Credentials.Kubeadm made = keys.kubeadm();
        if (access == null
                || access.certificateAuthority() == null
                || access.token() == null
                || made == null
                || made.joinToken() == null
                || made.files() == null)
            throw new IllegalArgumentException(
                    "The cluster's credentials lack the keys that Muster generated for it, so no node can join. Restore them from a backup.");
        return new NodeSecrets(access.certificateAuthority(), access.token(), made.joinToken(), made.files());
    }

    /** By their paths under kubeadm's folder of certificates. */
    SortedMap<String, Confidential> ofMaster() {
        var all = new TreeMap<>(files);
        all.put(TOKEN_FILE, new Confidential(adminToken.text() + ",muster,muster,system:masters\n"));
        return all;
    }

    /** What a joining node knows the cluster by: the hash of its authority's public key. */
    String pin() {
        try {
            byte[] key = Certificates.read(authority).get(0).getPublicKey().getEncoded();
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(key));
        } catch (GeneralSecurityException damaged) {
            throw new IllegalArgumentException(
                    "The cluster's certificateAuthority cannot be read: " + damaged.getMessage(), damaged);
        }
    }
}
