/**
 * Gets clusters' profiles to the collector. Start reading at {@link ProfileCourier}.
 *
 * <p>Everything here runs on the controller's event loop, and keeps nothing that the controller cannot give it again.
 */
@NullMarked
package dev.muster.service.controller.delivery;

import org.jspecify.annotations.NullMarked;
