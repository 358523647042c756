/** How the server's documents read as text: tables, descriptions, events and the report of an apply. */
@NullMarked
package dev.muster.cli.view;

import org.jspecify.annotations.NullMarked;
