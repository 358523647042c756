/**
 * Immutable records for everything that Muster stores or passes around. Start reading at {@link Resource}.
 *
 * <p>A record has the shape of its document: component names are field names, and {@link Default} and {@link Derived}
 * say what a reader fills in and a writer adds. So renaming a component changes the API and the stored form. Nothing of
 * ours is imported here.
 */
@NullMarked
package dev.muster.model;

import org.jspecify.annotations.NullMarked;
