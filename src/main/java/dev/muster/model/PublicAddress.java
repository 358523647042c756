package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** A floating or elastic IP, and the id of the machine that it leads to. */
public record PublicAddress(
        String id, String ip, MachineMark mark, @Nullable String machineId) {}
