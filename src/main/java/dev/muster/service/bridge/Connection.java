package dev.muster.service.bridge;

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
    private final RecordParser pieces;
    private boolean awaitsLength = true;
    private boolean open = true;
    private boolean parting;
    private boolean signedIn;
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

    Connection(Vertx vertx, NetSocket socket, Limits limits, Listener listener) {
        this.vertx = vertx;
        this.socket = socket;
        this.limits = limits;
        this.listener = listener;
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
            if (!held) pieces.resume();
            if (hasRoom()) listener.hasRoom(this);
        });
        pieces.exceptionHandler(broken -> drop()).handler(this::take);
    }

    void signIn() {
        if (!signedIn) vertx.cancelTimer(timer);
        signedIn = true;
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

    boolean isSignedIn() {
        return signedIn;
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
        if (socket.writeQueueFull()) pieces.pause();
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
        } else {
            byte[] json = awaitsLength ? new byte[0] : piece.getBytes();
            awaitsLength = true;
            pieces.fixedSizeMode(Integer.BYTES);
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
                                "Send less at once, with each frame's length before it as 4 bytes, big-endian. This port does not speak HTTP, TLS or gRPC.")));
        parting = true;
        pieces.fixedSizeMode(Limits.SMALL_BYTES);
        vertx.cancelTimer(timer);
        timer = vertx.setTimer(LINGER_MILLIS, id -> drop());
    }

    private void drop() {
        end();
        // The public ways to close wait until what was written has been read.
        var unused =
                ((NetSocketInternal) socket).channelHandlerContext().flush().close();
    }

    private void end() {
        if (!open) return;
        open = false;
        vertx.cancelTimer(timer);
        listener.ended(this);
    }
}
