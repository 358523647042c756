/**
 * Runs {@code core.control.Controller}: commits its batches, then sends its replies and follow-ups. Start reading at
 * {@link Term}. Everything here runs on one event loop, except what {@link Studio} and {@link WhatIfDesk} work out
 * on copies of the fleet.
 */
@NullMarked
package dev.muster.service.controller;

import org.jspecify.annotations.NullMarked;
