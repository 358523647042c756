package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** Keeps off a cluster the workloads that do not tolerate it. */
public record Taint(
        String key,
        @Default("") String value,
        @Default("noExecute") Effect effect) {
    public enum Effect {
        /** Nothing new is placed, and what runs there is moved. */
        NO_EXECUTE,
        /** Nothing new is placed. */
        NO_SCHEDULE,
        /** Used only when no other cluster has room. */
        PREFER_NO_SCHEDULE
    }

    /** Without a value or an effect, it matches any. */
    public record Toleration(
            String key, @Nullable String value, @Nullable Effect effect) {
        public Toleration {
            Require.key("", key);
        }

        public boolean covers(Taint taint) {
            return key.equals(taint.key())
                    && (value == null || value.equals(taint.value()))
                    && (effect == null || effect == taint.effect());
        }
    }

    public Taint {
        Require.key("", key);
    }
}
