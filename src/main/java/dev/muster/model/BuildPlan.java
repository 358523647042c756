package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * All that is stored about a cluster that Muster builds.
 *
 * @param generation that of its spec
 * @param keys absent until they are generated, and if they cannot be decrypted
 */
public record BuildPlan(
        Ref cluster,
        long generation,
        CloudAccount account,
        Provision spec,
        ProvisionStatus status,
        @Nullable Credentials keys) {}
