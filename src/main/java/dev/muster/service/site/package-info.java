/**
 * Muster's own site: it answers {@code site.proto} from one cluster of agents or of fakes. Start reading at {@link
 * SiteVerticle}. It decides nothing: the hosts keep the instances, and the server far away keeps the intent.
 */
@NullMarked
package dev.muster.service.site;

import org.jspecify.annotations.NullMarked;
