package dev.muster.bus;

import dev.muster.core.member.Outlook;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import org.jspecify.annotations.Nullable;

/** Whether a verticle may call clusters now. That of a server that runs alone always may. Use it from one event loop. */
public final class Licence {
    private @Nullable Outlook outlook;

    /** The listener runs when the member has lapsed: what it was given to do may be another's by now. */
    public Future<Void> follow(EventBus bus, Runnable onLapse) {
        return MemberBus.OUTLOOK.listen(bus, latest -> {
            boolean lapsed =
                    outlook != null && latest.self().stint() != outlook.self().stint();
            outlook = latest;
            if (lapsed) onLapse.run();
        });
    }

    public boolean isValid() {
        return outlook == null || outlook.works(MemberBus.now());
    }
}
