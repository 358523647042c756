package dev.muster.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Spelling;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A body of any length, written out as it comes. The request's patience is for each silence, not for the whole. */
public final class Download {
    private final Api api;
    private final WritableByteChannel target;
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private final CompletableFuture<IOException> unwritable = new CompletableFuture<>();
    private volatile long heardAtNanos = System.nanoTime();

    private Download(Api api, WritableByteChannel target) {
        this.api = api;
        this.target = target;
    }

    /** Throws a {@link Failure} for the server's faults, and an {@link IOException} for the target's. */
    public static void into(WritableByteChannel target, Api api, Request request) throws IOException {
        new Download(api, target).run(request);
    }

    private void run(Request request) throws IOException {
        CompletableFuture<HttpResponse<String>> exchange = api.http()
                .sendAsync(
                        api.prepare(request).build(),
                        head -> head.statusCode() == 200
                                ? BodySubscribers.fromSubscriber(new Bytes(), bytes -> "")
                                : BodySubscribers.ofString(UTF_8));
        try {
            await(CompletableFuture.anyOf(unwritable, exchange), request);
            if (unwritable.isDone()) throw unwritable.join();
            api.successful(Response.of(exchange.join()));
        } finally {
            exchange.cancel(true);
        }
    }

    private void await(CompletableFuture<?> end, Request request) {
        while (true) {
            long left = heardAtNanos + request.patience().toNanos() - System.nanoTime();
            try {
                end.get(left, TimeUnit.NANOSECONDS);
                return;
            } catch (TimeoutException silent) {
                if (left <= 0) throw broken(new IOException("nothing came for " + Spelling.of(request.patience())));
            } catch (ExecutionException failed) {
                throw broken(Objects.requireNonNullElse(failed.getCause(), failed));
            } catch (InterruptedException stop) {
                throw Pause.interrupted();
            }
        }
    }

    private Failure broken(Throwable cause) {
        return subscription.isDone()
                ? Failure.noAnswer(
                        "The server's answer broke off before its end.", "See the server's log, and try again.")
                : api.noAnswer(cause);
    }

    private final class Bytes implements Flow.Subscriber<List<ByteBuffer>> {
        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription.complete(given);
            given.request(1);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            try {
                for (ByteBuffer buffer : buffers) {
                    while (buffer.hasRemaining()) target.write(buffer);
                }
                heardAtNanos = System.nanoTime();
                subscription.join().request(1);
            } catch (IOException failure) {
                unwritable.complete(failure);
            }
        }

        // The exchange reports how the body ended.
        @Override
        public void onError(Throwable cause) {}

        @Override
        public void onComplete() {}
    }
}
