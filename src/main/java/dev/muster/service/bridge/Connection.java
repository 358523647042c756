package dev.muster.service.bridge;

import dev.muster.bus.BodyReading;
import dev.muster.core.limits.Burdens;
import dev.muster.core.limits.Holder;
import dev.muster.model.ErrorCode;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.parsetools.RecordParser;

/** One client's socket. It cuts what comes into frames, and takes none while the client is behind with reading. */
final class Connection {
    /** A client that is still sending would lose its refusal if the socket closed at once. */
    private static final long LINGER_MILLIS = 1000;

    private final Vertx vertx;
    private final NetSocket socket;
    private final Limits limits;
    private final Listener listener;
    private final Burdens<Connection> burdens;
    private final RecordParser pieces;
    private boolean awaitsLength = true;
    private boolean open = true;
    private boolean parting;
    private Holder holder = Holder.STRANGERS;
    private boolean held;
    private long timer;
    private long unsentBytes;
    private int stuckSweeps;

    interface Listener {
        void received(Connection connection, Frame frame);

        /** When the client has caught up, and at each sweep. */
        void hasRoom(Connection connection);

        /** Once, however it ends. */
        void ended(Connection connection);
    }

    Connection(Vertx vertx, NetSocket socket, Limits limits, Burdens<Connection> burdens, Listener listener) {
        this.vertx = vertx;
        this.socket = socket;
        this.limits = limits;
        this.listener = listener;
        this.burdens = burdens;
        this.pieces = RecordParser.newFixed(Integer.BYTES, socket);
    }

    String address() {
        return socket.remoteAddress().hostAddress();
    }

    void begin() {
        timer = vertx.setTimer(
                limits.signIn().toMillis(),
                id -> dismiss(new Problem(
                        ErrorCode.UNAUTHENTICATED,
                        "No frame with a valid token came within " + Spelling.of(limits.signIn()) + ".",
                        "Connect again, and send a frame at once. A ping with the authorization header will do.")));
        socket.closeHandler(closed -> end()).drainHandler(drained -> {
            stuckSweeps = 0;
            if (hasCaughtUp()) burdens.clear(this);
            if (!held) pieces.resume();
            if (hasRoom()) listener.hasRoom(this);
        });
        pieces.exceptionHandler(broken -> drop()).handler(this::take);
    }

    void signIn(Holder token) {
        vertx.cancelTimer(timer);
        burdens.clear(this);
        holder = token;
    }

    /** Takes no more frames meanwhile, so that they keep their order, and a stranger's do not pile up. */
    void holdUntil(Future<?> over) {
        held = true;
        pieces.pause();
        over.onComplete(done -> {
            held = false;
            if (hasRoom()) pieces.resume();
        });
    }

    /** The first token that it showed. */
    Holder holder() {
        return holder;
    }

    boolean isOpen() {
        return open;
    }

    boolean hasCaughtUp() {
        return awaitsLength && !socket.writeQueueFull();
    }

    /** For the memory that it pins. */
    void evict() {
        socket.write(Frames.refusal(
                Frame.NONE,
                new Problem(
                        ErrorCode.OVERLOADED,
                        "Too much is half sent or unread, and this connection has held its part for longest.",
                        "Connect again. Send fewer large frames at once, and read what comes.")));
        drop();
    }

    boolean hasRoom() {
        return open && !parting && !socket.writeQueueFull();
    }

    void write(Buffer frames) {
        if (!open || parting) return;
        if (unsentBytes > Limits.UNSENT_BYTES) {
            drop();
            return;
        }
        int size = frames.length();
        unsentBytes += size;
        socket.write(frames).onComplete(sent -> {
            unsentBytes -= size;
            stuckSweeps = 0;
        });
        if (!open || !socket.writeQueueFull()) return;
        pieces.pause();
        burdens.add(holder, this, size);
    }

    void sweep() {
        if (hasRoom()) listener.hasRoom(this);
        else if (!parting && ++stuckSweeps > limits.stall().dividedBy(limits.sweep())) drop();
    }

    /** Says why, and hangs up. */
    void dismiss(Problem problem) {
        write(Frames.refusal(Frame.NONE, problem));
        drop();
    }

    private void take(Buffer piece) {
        if (!open || parting) return;
        int length = awaitsLength ? piece.getInt(0) : 0;
        if (length < 0 || length > Limits.FRAME_BYTES) {
            refuseLength(Integer.toUnsignedLong(length));
        } else if (length > 0) {
            awaitsLength = false;
            pieces.fixedSizeMode(length);
            if (length > BodyReading.SMALL_BYTES) burdens.add(holder, this, length);
        } else {
            byte[] json = awaitsLength ? new byte[0] : piece.getBytes();
            awaitsLength = true;
            pieces.fixedSizeMode(Integer.BYTES);
            if (hasCaughtUp()) burdens.clear(this);
            listener.received(this, FrameReading.read(json));
        }
    }

    /** It may be no length at all, so there is no telling where the next frame starts. */
    private void refuseLength(long length) {
        write(
                Frames.refusal(
                        Frame.NONE,
                        new Problem(
                                ErrorCode.TOO_LARGE,
                                "A frame has at most %d bytes, but this one announces %d."
                                        .formatted(Limits.FRAME_BYTES, length),
                                "Send less at once, with each frame's length before it as 4 bytes, big-endian. This port does not speak HTTP or gRPC, and tls.mode decides whether it has TLS.")));
        parting = true;
        pieces.fixedSizeMode(BodyReading.SMALL_BYTES);
        vertx.cancelTimer(timer);
        timer = vertx.setTimer(LINGER_MILLIS, id -> drop());
    }

    private void drop() {
        end();
        // The public ways to close wait until what was written has been read.
        var unused =
                ((NetSocketInternal) socket).channelHandlerContext().flush().close();
        // The parser would keep half a frame until all other connections that are ready have been read.
        pieces.fixedSizeMode(BodyReading.SMALL_BYTES);
        pieces.handle(Buffer.buffer(0));
    }

    private void end() {
        if (!open) return;
        open = false;
        vertx.cancelTimer(timer);
        burdens.clear(this);
        listener.ended(this);
    }
}
