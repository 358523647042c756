package dev.muster.core.workload;

import dev.muster.model.WaitCode;

/** Why a workload is not as wanted, with the values and the remedy. */
public record Wait(WaitCode code, String reason) {}
