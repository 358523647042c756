package dev.muster.service.rest;

import dev.muster.bus.Address;
import dev.muster.bus.Asker;
import dev.muster.model.Outcome;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;

/** Asks the other parts, and says what their silence means to a client. Every failure is a {@link Refusal}. */
record Backend(EventBus bus) {
    <Q, A> Future<A> ask(String part, Address<Q, A> address, Q request) {
        return address.ask(bus, request)
                .recover(cause -> Future.failedFuture(new Refusal(Asker.unavailable(part, cause))));
    }

    <Q, A> Future<A> read(Address<Q, Outcome<A>> address, Q request) {
        return new Asker(bus).read("store", address, request).map(Refusal::unless);
    }

    <Q, A> Future<A> write(Address<Q, Outcome<A>> address, Q request) {
        return new Asker(bus).write(address, request).map(Refusal::unless);
    }
}
