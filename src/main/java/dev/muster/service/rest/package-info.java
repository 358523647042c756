/**
 * The HTTP API: authenticates a request, turns it into a bus message and writes the answer. Start reading at {@link
 * RestVerticle}.
 *
 * <p>{@code openapi.yaml} says which routes there are, which need a token, and what parameters and media types they
 * take. {@code format} validates bodies. No rules are kept here.
 */
@NullMarked
package dev.muster.service.rest;

import org.jspecify.annotations.NullMarked;
