package dev.muster.core.control;

import dev.muster.core.Command;
import dev.muster.core.Terms;

/** A client's command. The ticket is the caller's own, and comes back with the reply. */
public record Request(long ticket, Command command, Terms terms) {}
