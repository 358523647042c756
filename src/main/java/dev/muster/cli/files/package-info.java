/** The user's files, on their way to the server. Only the server reads what is in them. */
@NullMarked
package dev.muster.cli.files;

import org.jspecify.annotations.NullMarked;
