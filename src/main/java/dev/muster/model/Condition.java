package dev.muster.model;

/** One fact about a resource. The status is {@code True}, {@code False} or {@code Unknown}. */
public record Condition(
        String type,
        String status,
        String reason,
        @Default("") String message) {}
