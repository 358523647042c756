package dev.muster.rpc.scheduling;

import dev.muster.model.RunKind;
import dev.muster.model.Taint;
import dev.muster.proto.scheduler.InstanceKind;
import dev.muster.proto.scheduler.TaintEffect;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The small values that clusters and requests share. One that is unspecified or unknown reads as {@code null}. */
final class Scalars {
    private Scalars() {}

    static <T> void ifGiven(@Nullable T value, Consumer<T> setter) {
        if (value != null) setter.accept(value);
    }

    static long write(Instant time) {
        return Duration.between(Instant.EPOCH, time).toNanos();
    }

    static Instant instant(long unixNanos) {
        return Instant.EPOCH.plusNanos(unixNanos);
    }

    static InstanceKind write(RunKind kind) {
        return switch (kind) {
            case PROCESS -> InstanceKind.INSTANCE_KIND_PROCESS;
            case CONTAINER -> InstanceKind.INSTANCE_KIND_CONTAINER;
            case VM -> InstanceKind.INSTANCE_KIND_VM;
        };
    }

    static @Nullable RunKind read(InstanceKind kind) {
        return switch (kind) {
            case INSTANCE_KIND_PROCESS -> RunKind.PROCESS;
            case INSTANCE_KIND_CONTAINER -> RunKind.CONTAINER;
            case INSTANCE_KIND_VM -> RunKind.VM;
            case INSTANCE_KIND_UNSPECIFIED, UNRECOGNIZED -> null;
        };
    }

    static TaintEffect write(Taint.Effect effect) {
        return switch (effect) {
            case NO_EXECUTE -> TaintEffect.TAINT_EFFECT_NO_EXECUTE;
            case NO_SCHEDULE -> TaintEffect.TAINT_EFFECT_NO_SCHEDULE;
            case PREFER_NO_SCHEDULE -> TaintEffect.TAINT_EFFECT_PREFER_NO_SCHEDULE;
        };
    }

    static Taint.@Nullable Effect read(TaintEffect effect) {
        return switch (effect) {
            case TAINT_EFFECT_NO_EXECUTE -> Taint.Effect.NO_EXECUTE;
            case TAINT_EFFECT_NO_SCHEDULE -> Taint.Effect.NO_SCHEDULE;
            case TAINT_EFFECT_PREFER_NO_SCHEDULE -> Taint.Effect.PREFER_NO_SCHEDULE;
            case TAINT_EFFECT_UNSPECIFIED, UNRECOGNIZED -> null;
        };
    }
}
