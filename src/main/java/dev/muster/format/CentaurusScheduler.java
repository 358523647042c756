package dev.muster.format;

import dev.muster.model.Default;
import dev.muster.model.Key;
import dev.muster.model.Scheduler;
import org.jspecify.annotations.Nullable;

/** A Scheduler document of Centaurus. What listens at its address does not speak our protocol, so it is built in. */
record CentaurusScheduler(
        CentaurusMeta metadata, @Default("{}") Spec spec) {
    record Spec(@Nullable String ipAddress, @Nullable String portNumber) {}

    Scheduler toScheduler(Findings findings) {
        String unused = "is never used: the scheduler is built in";
        if (spec.ipAddress() != null) findings.warn("spec.ipaddress", unused);
        if (spec.portNumber() != null) findings.warn("spec.portnumber", unused);
        if (!metadata.namespaceOr(Key.DEFAULT_NAMESPACE).equals(Key.DEFAULT_NAMESPACE))
            findings.warn("metadata.namespace", "is ignored: a scheduler is in no namespace");
        return new Scheduler(
                metadata.in(Key.NO_NAMESPACE),
                new Scheduler.Spec(null, null),
                new Scheduler.Status(Scheduler.Phase.PENDING, "", 0));
    }
}
