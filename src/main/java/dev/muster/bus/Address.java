package dev.muster.bus;

import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.Message;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A place on the event bus that takes a {@code Q} and answers with an {@code A}. It is served within a process. If it has an
 * addressee and nobody answers for it here, the message goes on to the member that does.
 */
public record Address<Q, A>(
        String name, Duration timeout, @Nullable Addressee addressee) {
    private static final Logger LOG = LoggerFactory.getLogger(Address.class);

    public Address(String name, Duration timeout) {
        this(name, timeout, null);
    }

    static <Q, A> Address<Q, A> ofController(String name, Duration timeout) {
        return new Address<>(name, timeout, new Addressee.ActiveController());
    }

    /** The same kind of address for one of the dispatchers. */
    public Address<Q, A> of(String dispatcher) {
        return new Address<>(name + "." + dispatcher, timeout, new Addressee.Dispatcher(dispatcher));
    }

    public Future<A> ask(EventBus bus, Q request) {
        Future<A> here = bus.<A>request(name, request, Envelope.options().setSendTimeout(timeout.toMillis()))
                .map(Message::body);
        return addressee == null
                ? here
                : here.recover(cause -> Unheard.explains(cause) ? post(bus, addressee, request) : here);
    }

    /** The member may be this one. */
    public Future<A> askAt(EventBus bus, String member, Q request) {
        return post(bus, new Addressee.Named(member), request);
    }

    /** The asker gets a failure's message. A handler that throws is a bug, and is logged too. */
    public Future<Void> serve(EventBus bus, Function<Q, Future<A>> handler) {
        return bus.<Q>localConsumer(
                        name,
                        message -> handle(handler, message.body())
                                .onSuccess(answer -> message.reply(answer, Envelope.options()))
                                .onFailure(cause -> fail(message, cause)))
                .completion();
    }

    /** Passes a failure on to the asker. */
    public static void fail(Message<?> message, Throwable cause) {
        String why = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        if (cause instanceof Unheard) message.reply(new ReplyException(ReplyFailure.NO_HANDLERS, why));
        else message.fail(1, why);
    }

    private Future<A> post(EventBus bus, Addressee to, Q request) {
        return new Address<MemberBus.Errand, A>(MemberBus.POST.name(), timeout)
                .ask(bus, new MemberBus.Errand(to, name, timeout, request));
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
