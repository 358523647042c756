package dev.muster.rpc.serving;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.muster.core.limits.Burdens;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.model.ErrorCode;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.RequestLimits;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.timeout.IdleStateHandler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one port: how many each token has, how long they may be idle, and how much memory they may pin
 * between requests. Where those without a token are too many, the oldest gives way, so a newcomer can always show one.
 */
public final class Crowd {
    private static final long SWEEP_MILLIS = 1000;

    /** A busy server accepts thousands of connections before it reads their tokens. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    private final RequestLimits limits;
    private final long mostStrangers;
    private final long mostStrangersAfterGrace;
    private final Map<HttpConnection, Guest> guests = new HashMap<>();
    private final Shares<Holder> connections;
    private final Burdens<Guest> burdens = new Burdens<>(Guest::hasCaughtUp, Guest::drop);

    /** Each in the order in which they fell idle. */
    private final Set<Guest> idleStrangers = new LinkedHashSet<>();

    private final Set<Guest> idleMembers = new LinkedHashSet<>();

    public Crowd(RequestLimits limits) {
        this.limits = limits;
        this.connections = new Shares<>(limits.connections());
        long quarterOfFiles = mostOpenFiles() / 4;
        this.mostStrangers = Math.min(limits.connections(), 3 * quarterOfFiles);
        this.mostStrangersAfterGrace = quarterOfFiles;
    }

    /** The timeout in the options is for a socket that is not yet a connection, since it has not said what it speaks. */
    public HttpServerOptions watch(Vertx vertx, HttpServerOptions options) {
        vertx.setPeriodic(SWEEP_MILLIS, timer -> {
            dropIdle(idleStrangers, limits.anonymousTimeout(), 0);
            dropIdle(idleStrangers, GRACE, mostStrangersAfterGrace);
            dropIdle(idleMembers, limits.idleTimeout(), 0);
        });
        return options.setIdleTimeout((int) limits.anonymousTimeout().toSeconds())
                .setIdleTimeoutUnit(TimeUnit.SECONDS);
    }

    /** The server's connection handler. */
    public void arrive(HttpConnection connection) {
        var guest = new Guest(connection);
        if (idleStrangers.size() >= mostStrangers)
            idleStrangers.iterator().next().drop();
        guests.put(connection, guest);
        guest.begin();
    }

    /** The request's connection is not idle until the visit ends. */
    public Visit visit(HttpServerRequest request) {
        return new Visit(request, guests.get(request.connection()));
    }

    public static Holder holderOf(Principal principal, HttpServerRequest request) {
        return principal.equals(Principal.ANONYMOUS)
                ? Holder.at(String.valueOf(request.remoteAddress().hostAddress()))
                : Holder.of(principal);
    }

    /** A connection counts against the first token that it shows. */
    public @Nullable Problem signIn(HttpConnection connection, Holder holder) {
        Guest guest = guests.get(connection);
        if (guest == null || guest.holder.hasToken() || !holder.hasToken()) return null;
        if (!connections.take(holder, 1)) {
            return new Problem(
                    ErrorCode.OVERLOADED,
                    "This token has %d connections, which is all of its share. Nothing was done."
                            .formatted(connections.heldBy(holder)),
                    "Use one of those, or raise the setting limits.connections.");
        }
        burdens.clear(guest);
        if (idleStrangers.remove(guest)) idleMembers.add(guest);
        guest.holder = holder;
        return null;
    }

    private static void dropIdle(Set<Guest> idle, Duration timeout, long spared) {
        long now = System.nanoTime();
        List<Guest> overdue = idle.stream()
                .limit(Math.max(0, idle.size() - spared))
                .takeWhile(guest -> now - guest.idleSince > timeout.toNanos())
                .toList();
        overdue.forEach(Guest::drop);
    }

    /** Zero if it declares none. */
    private static long lengthOf(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        try {
            return length == null || request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
                    ? 0
                    : Math.max(0, Long.parseLong(length));
        } catch (NumberFormatException refusedLater) {
            return 0;
        }
    }

    private static long mostOpenFiles() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
    }

    /** One request, from its head to the end of its reply. */
    public static final class Visit {
        /** What a reply in a queue, or a stream that stays half open, takes besides its bytes. */
        private static final int OVERHEAD_BYTES = 2048;

        private final HttpServerRequest request;
        private @Nullable Guest guest;

        private Visit(HttpServerRequest request, @Nullable Guest guest) {
            this.request = request;
            this.guest = guest;
            if (guest != null) guest.requestBegan(request);
        }

        /** May be called more than once. */
        public void end() {
            Guest left = guest;
            guest = null;
            if (left == null) return;
            left.requestEnded(request);
            if (request.version() != HttpVersion.HTTP_2) {
                // A stream is written only as fast as it is read.
                long unread =
                        request.response().isChunked() ? 0 : request.response().bytesWritten();
                if (!left.channel.isWritable()) left.pin(unread + OVERHEAD_BYTES);
            } else if (!request.isEnded() && !left.holder.hasToken()) {
                left.hasLooseEnds = true;
                left.pin(OVERHEAD_BYTES);
            }
        }
    }

    /** One connection. As a handler, it sees the bytes of a head that is not yet a request. */
    private final class Guest extends ChannelInboundHandlerAdapter {
        /** Many short headers take this many times their length in memory. */
        private static final int HEAD_GROWTH = 32;

        private static final int ORDINARY_HEAD_BYTES = 2 << 10;
        private static final int LONGEST_HEAD_BYTES = 32 << 10;

        private final HttpConnection connection;
        private final Channel channel;
        private Holder holder = Holder.STRANGERS;
        private int requests;
        private int headBytes;
        private long declaredBytes;
        private long bodyToCome;
        private boolean gotRequest;
        private boolean hasLooseEnds;
        private long idleSince;

        /** One that was answered while its body was still coming. */
        private @Nullable HttpServerRequest unfinished;

        Guest(HttpConnection connection) {
            this.connection = connection;
            this.channel = ((ConnectionBase) connection).channelHandlerContext().channel();
        }

        void begin() {
            // It would cut a call that waits in silence, and spare a head that trickles in.
            if (channel.pipeline().get(IdleStateHandler.class) != null)
                channel.pipeline().remove(IdleStateHandler.class);
            ChannelHandlerContext decoder = channel.pipeline().context(HttpRequestDecoder.class);
            if (decoder != null) channel.pipeline().addBefore(decoder.name(), null, this);
            fallIdle();
            var unused = channel.closeFuture().addListener(closed -> leave());
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            if (unfinished != null && unfinished.isEnded()) unfinished = null;
            int size = message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
            boolean awaitsHead = requests == 0 && unfinished == null;
            gotRequest = false;
            declaredBytes = 0;
            context.fireChannelRead(message);
            // A body is no head, though it may come while its sender's token is still being looked up.
            if (gotRequest) bodyToCome = declaredBytes;
            long beyondBody = size - bodyToCome;
            bodyToCome = Math.max(0, -beyondBody);
            // A head may also hide behind another request.
            boolean mayBeHead = (awaitsHead && !gotRequest) || (!holder.hasToken() && beyondBody > ORDINARY_HEAD_BYTES);
            int more = Math.min(size, LONGEST_HEAD_BYTES - headBytes);
            if (!mayBeHead || more == 0) return;
            headBytes += more;
            hasLooseEnds = true;
            pin((long) HEAD_GROWTH * more);
        }

        void requestBegan(HttpServerRequest request) {
            gotRequest = true;
            declaredBytes = lengthOf(request);
            headBytes = 0;
            if (request.version() != HttpVersion.HTTP_2) hasLooseEnds = false;
            if (hasCaughtUp()) burdens.clear(this);
            if (requests++ == 0) idle().remove(this);
        }

        void requestEnded(HttpServerRequest request) {
            unfinished = request.isEnded() ? null : request;
            if (--requests == 0 && isHere()) fallIdle();
        }

        void pin(long bytes) {
            if (isHere()) burdens.add(holder, this, bytes);
        }

        boolean hasCaughtUp() {
            return !hasLooseEnds && channel.isWritable();
        }

        void drop() {
            leave();
            // The public ways to close wait until what was written has been read.
            var unused = channel.pipeline().firstContext().close();
            // It would keep half a head until all other connections that are ready have been read.
            if (channel.pipeline().get(HttpRequestDecoder.class) != null)
                channel.pipeline().remove(HttpRequestDecoder.class);
        }

        private void fallIdle() {
            idleSince = System.nanoTime();
            idle().add(this);
        }

        private Set<Guest> idle() {
            return holder.hasToken() ? idleMembers : idleStrangers;
        }

        private boolean isHere() {
            return guests.containsKey(connection);
        }

        private void leave() {
            if (guests.remove(connection) == null) return;
            idle().remove(this);
            burdens.clear(this);
            if (holder.hasToken()) connections.release(holder, 1);
        }
    }
}
