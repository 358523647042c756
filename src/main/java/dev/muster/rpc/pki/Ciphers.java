package dev.muster.rpc.pki;

import io.vertx.core.net.TCPSSLOptions;
import java.util.List;

/** What every listener and client of ours offers. */
final class Ciphers {
    /** Without the optimizing compiler, ChaCha20 is four times as fast as AES. The server's order decides. */
    private static final List<String> BEST_FIRST = List.of(
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384");

    private Ciphers() {}

    static void enable(TCPSSLOptions options) {
        options.setSsl(true);
        BEST_FIRST.forEach(options::addEnabledCipherSuite);
    }
}
