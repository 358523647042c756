/** Makes keys and certificates. Start reading at {@link CertifiedKey}. */
@NullMarked
package dev.muster.rpc.pki;

import org.jspecify.annotations.NullMarked;
