package dev.muster.cli.client;

import dev.muster.model.Kind;

/** The resources that a command is about: one by its name, or all that pass some filters. */
public sealed interface Scope permits Target, Query {
    Kind kind();
}
