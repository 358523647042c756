/**
 * The protocol of {@code site.proto}. Start reading at {@link SiteProtocol}. {@link SiteRequests} and {@link SiteReplies}
 * turn the model into messages and back, and check what they read. Nothing here does I/O.
 */
@NullMarked
package dev.muster.rpc.site;

import org.jspecify.annotations.NullMarked;
