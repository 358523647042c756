/**
 * Clusters that run their own controller behind {@code site.proto}. Start reading at {@link SiteLink}. Links hold no
 * connection: {@link DialVerticle} has them all, and {@link Pins} decides whom they trust.
 */
@NullMarked
package dev.muster.provider.proxy;

import org.jspecify.annotations.NullMarked;
