package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * What the instances of a workload run. A change of any part makes a new version and replaces them.
 *
 * @param secretsRevision when the latest of the secret values that it uses had changed
 */
public record Version(
        int number,
        Run run,
        @Default("{}") Needs resources,
        @Nullable Long secretsRevision) {}
