package dev.muster.provider;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.function.Supplier;

/** Lets links on any event loop use what their provider keeps on one. */
public final class Handoff {
    private Handoff() {}

    /** The answer comes on the caller's event loop. Work that throws fails it. */
    public static <T> Future<T> to(Vertx vertx, Context home, Supplier<Future<T>> work) {
        Context caller = vertx.getOrCreateContext();
        Promise<T> answer = Promise.promise();
        home.runOnContext(now -> Future.succeededFuture(work)
                .compose(Supplier::get)
                .onComplete(result -> caller.runOnContext(back -> answer.handle(result))));
        return answer.future();
    }
}
