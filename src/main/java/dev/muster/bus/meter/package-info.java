/**
 * What the parts measure. Start reading at {@link dev.muster.bus.meter.Meter}.
 *
 * <p>A part counts in plain fields on its own event loop, and is asked for them at each scrape. So measuring takes no lock and
 * no message.
 */
@NullMarked
package dev.muster.bus.meter;

import org.jspecify.annotations.NullMarked;
