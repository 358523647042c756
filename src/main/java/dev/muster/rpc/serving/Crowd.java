package dev.muster.rpc.serving;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.muster.core.limits.Burdens;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.model.ErrorCode;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.RequestLimits;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.timeout.IdleStateHandler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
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

    /** Closes at once. The public ways to close wait until what was written has been read. */
    public static void cutOff(HttpConnection connection) {
        var unused = ((ConnectionBase) connection).channelHandlerContext().close();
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

    private static long mostOpenFiles() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getMaxFileDescriptorCount()
                : Long.MAX_VALUE;
    }

    /** One request, from its head to the end of its reply. */
    public static final class Visit {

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
            if (left != null) left.requestEnded(request);
        }
    }

    /** One connection. */
    private final class Guest implements HeadMeter.Sender {
        /** What a reply in a queue, or a stream that stays half open, takes besides its bytes. */
        private static final int OVERHEAD_BYTES = 2048;

        private final HttpConnection connection;
        private final Channel channel;
        private final HeadMeter heads = new HeadMeter(this);
        private Holder holder = Holder.STRANGERS;
        private int requests;
        private boolean leftStreamsOpen;
        private long idleSince;

        Guest(HttpConnection connection) {
            this.connection = connection;
            this.channel = ((ConnectionBase) connection).channelHandlerContext().channel();
        }

        void begin() {
            // It would cut a call that waits in silence, and spare a head that trickles in.
            if (channel.pipeline().get(IdleStateHandler.class) != null)
                channel.pipeline().remove(IdleStateHandler.class);
            ChannelHandlerContext decoder = channel.pipeline().context(HttpRequestDecoder.class);
            if (decoder != null) channel.pipeline().addBefore(decoder.name(), null, heads);
            fallIdle();
            var unused = channel.closeFuture().addListener(closed -> leave());
        }

        void requestBegan(HttpServerRequest request) {
            heads.requestBegan(request);
            if (hasCaughtUp()) burdens.clear(this);
            if (requests++ == 0) idle().remove(this);
        }

        void requestEnded(HttpServerRequest request) {
            heads.requestEnded(request);
            if (--requests == 0 && isHere()) fallIdle();
            if (request.version() != HttpVersion.HTTP_2) {
                // A stream is written only as fast as it is read.
                long unread =
                        request.response().isChunked() ? 0 : request.response().bytesWritten();
                if (!channel.isWritable()) pin(unread + OVERHEAD_BYTES);
            } else if (!request.isEnded() && !hasToken()) {
                leftStreamsOpen = true;
                pin(OVERHEAD_BYTES);
            }
        }

        @Override
        public boolean isIdle() {
            return requests == 0;
        }

        @Override
        public boolean hasToken() {
            return holder.hasToken();
        }

        @Override
        public void pin(long bytes) {
            if (isHere()) burdens.add(holder, this, bytes);
        }

        boolean hasCaughtUp() {
            return !heads.isInMidHead() && !leftStreamsOpen && channel.isWritable();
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
