package dev.muster.bus;

import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import java.time.Duration;

/** What schedulers serve, each under {@link Address#of its name}. */
public final class SchedulerBus {
    public static final Address<Inquiry, Answer> PLACE = new Address<>("scheduler.place", Duration.ofSeconds(30));

    private SchedulerBus() {}
}
