/**
 * Keeps the fleet in PostgreSQL. Start reading at {@link StoreVerticle}.
 *
 * <p>All SQL is here and in the migrations under {@code db/migration}. Writes go through one {@link Writer} session,
 * reads through a pool. Documents are encoded and decoded on worker threads.
 */
@NullMarked
package dev.muster.service.store;

import org.jspecify.annotations.NullMarked;
