/**
 * Runs {@code core.control.Controller}: commits its batches, then sends its replies and follow-ups. Start reading at
 * {@link Term}. Everything here runs on one event loop.
 */
@NullMarked
package dev.muster.service.controller;

import org.jspecify.annotations.NullMarked;
