package dev.muster.bus;

import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A place on the event bus that takes a {@code Q} and answers with an {@code A}. */
public record Address<Q, A>(String name, Duration timeout) {
    private static final Logger LOG = LoggerFactory.getLogger(Address.class);

    /** The same kind of address for one of several parts, such as a named scheduler. */
    public Address<Q, A> of(String part) {
        return new Address<>(name + "." + part, timeout);
    }

    public Future<A> ask(EventBus bus, Q request) {
        return bus.<A>request(name, request, Envelope.options().setSendTimeout(timeout.toMillis()))
                .map(Message::body);
    }

    /** The asker gets a failure's message. A handler that throws is a bug, and is logged too. */
    public Future<Void> serve(EventBus bus, Function<Q, Future<A>> handler) {
        return bus.<Q>consumer(
                        name,
                        message -> handle(handler, message.body())
                                .onSuccess(answer -> message.reply(answer, Envelope.options()))
                                .onFailure(cause -> message.fail(
                                        1, Objects.requireNonNullElse(cause.getMessage(), cause.toString()))))
                .completion();
    }

    private Future<A> handle(Function<Q, Future<A>> handler, Q request) {
        try {
            return handler.apply(request);
        } catch (RuntimeException bug) {
            LOG.error("The handler of {} threw", name, bug);
            return Future.failedFuture(bug);
        }
    }
}
