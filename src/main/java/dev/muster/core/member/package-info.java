/**
 * What one member of a clustered control plane may do, by what the database and the others last said. Start reading at
 * {@link dev.muster.core.member.Conduct}.
 *
 * <p>Times are milliseconds on the member's own monotonic clock. No two members' clocks are ever compared.
 */
@NullMarked
package dev.muster.core.member;

import org.jspecify.annotations.NullMarked;
