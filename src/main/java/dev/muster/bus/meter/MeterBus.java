package dev.muster.bus.meter;

import dev.muster.bus.Address;
import dev.muster.bus.Empty;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** How a part is asked for its samples. No ask goes on to another member by itself, so no part is counted twice. */
public final class MeterBus {
    public static final String CONTROLLER = "controller";
    public static final String COLLECTOR = "collector";

    private MeterBus() {}

    /** A dispatcher goes by its name. The source adds its samples to a list. */
    public static Future<Void> serve(EventBus bus, String part, Consumer<List<Sample>> source) {
        return of(part).serve(bus, empty -> {
            var samples = new ArrayList<Sample>();
            source.accept(samples);
            return Future.succeededFuture(List.copyOf(samples));
        });
    }

    public static Future<List<Sample>> ask(EventBus bus, String part) {
        return of(part).ask(bus, Empty.VALUE);
    }

    public static Future<List<Sample>> askAt(EventBus bus, String member, String part) {
        return of(part).askAt(bus, member, Empty.VALUE);
    }

    private static Address<Empty, List<Sample>> of(String part) {
        return new Address<>("meters." + part, Duration.ofSeconds(3));
    }
}
