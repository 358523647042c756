/** What the providers of clouds share: a cloud as a cluster, and the calls that keep machines as they are wanted. Start reading at {@link Keeper}. */
@NullMarked
package dev.muster.provider.cloud;

import org.jspecify.annotations.NullMarked;
