package dev.muster.service.rest;

import dev.muster.bus.Address;
import dev.muster.bus.Asker;
import dev.muster.bus.StoreBus;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.Optional;
import java.util.function.Consumer;

/** Asks the other parts, and says what their silence means to a client. Every failure is a {@link Refusal}. */
record Backend(EventBus bus) {
    <Q, A> Future<A> ask(String part, Address<Q, A> address, Q request) {
        return address.ask(bus, request)
                .recover(cause -> Future.failedFuture(new Refusal(Asker.unavailable(part, cause))));
    }

    <Q, A> Future<A> read(Address<Q, Outcome<A>> address, Q request) {
        return new Asker(bus).read("store", address, request).map(Refusal::unless);
    }

    /** Follows a list to its end, unless it has more than the most. Gives the revision of the first page. */
    Future<Long> readAll(StoreBus.ListQuery query, int most, Problem tooMany, Consumer<Resource> take) {
        return read(StoreBus.LIST, query).compose(page -> {
            if (page.items().size() > most) throw new Refusal(tooMany);
            page.items().forEach(take);
            String next = page.next();
            return next == null
                    ? Future.succeededFuture(page.revision())
                    : readAll(query.from(next), most - page.items().size(), tooMany, take)
                            .map(page.revision());
        });
    }

    Future<Optional<Workload>> findWorkload(Key key) {
        return ask("store", StoreBus.GET, new StoreBus.Lookup(Kind.WORKLOAD, key))
                .map(outcome -> outcome.fold(resource -> Optional.of((Workload) resource), problem -> {
                    if (problem.code() == ErrorCode.NOT_FOUND) return Optional.empty();
                    throw new Refusal(problem);
                }));
    }

    <Q, A> Future<A> write(Address<Q, Outcome<A>> address, Q request) {
        return new Asker(bus).write(address, request).map(Refusal::unless);
    }
}
