/**
 * What Muster reads from Kubernetes objects, what it writes in them, and what they mean. Start reading at {@link Manifests},
 * {@link Rooms} and {@link Observer}. No input, output or clock here.
 */
@NullMarked
package dev.muster.provider.kubernetes.objects;

import org.jspecify.annotations.NullMarked;
