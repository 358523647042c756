package dev.muster.bus;

import dev.muster.core.placement.Answer;
import dev.muster.core.placement.Inquiry;
import dev.muster.model.Scheduler;
import java.time.Duration;
import java.util.List;

/** What the scheduler verticle serves, for built-in schedulers and for those that are other processes alike. */
public final class SchedulerBus {
    public static final Address<Inquiry, Answer> PLACE = new Address<>("scheduler.place", Duration.ofSeconds(60));

    /** Every scheduler there is. It comes whenever one is added, changed or removed, and with each new controller. */
    public static final Address<Lineup, Empty> LINEUP = new Address<>("scheduler.lineup", Duration.ofSeconds(10));

    private SchedulerBus() {}

    public record Lineup(List<Scheduler> schedulers) {}
}
