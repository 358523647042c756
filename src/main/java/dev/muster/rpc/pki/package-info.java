/**
 * Keys, certificates and TLS. An {@link dev.muster.rpc.pki.Issuer} signs, a {@link dev.muster.rpc.pki.ServerTls} listens,
 * and a {@link dev.muster.rpc.pki.ClientTls} dials.
 */
@NullMarked
package dev.muster.rpc.pki;

import org.jspecify.annotations.NullMarked;
