package dev.muster.rpc.serving;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import org.jspecify.annotations.Nullable;

/** Stands before the decoder of an HTTP/1 connection, and estimates the memory of a head that is not yet a request. */
final class HeadMeter extends ChannelInboundHandlerAdapter {
    /** Many short headers take this many times their length in memory. */
    private static final int GROWTH = 32;

    private static final int ORDINARY_BYTES = 2 << 10;
    private static final int LONGEST_BYTES = 32 << 10;

    interface Sender {
        /** Whether none of its requests is being answered. */
        boolean isIdle();

        boolean hasToken();

        void pin(long bytes);
    }

    private final Sender sender;
    private int headBytes;
    private long declaredBytes;
    private long bodyToCome;

    /** Whether the present read completed a head. */
    private boolean gotRequest;

    /** One that was answered while its body was still coming. */
    private @Nullable HttpServerRequest unfinished;

    HeadMeter(Sender sender) {
        this.sender = sender;
    }

    boolean isInMidHead() {
        return headBytes > 0;
    }

    void requestBegan(HttpServerRequest request) {
        gotRequest = true;
        headBytes = 0;
        declaredBytes = lengthOf(request);
    }

    void requestEnded(HttpServerRequest request) {
        unfinished = request.isEnded() ? null : request;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (unfinished != null && unfinished.isEnded()) unfinished = null;
        boolean awaitsHead = sender.isIdle() && unfinished == null;
        int size = message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
        gotRequest = false;
        context.fireChannelRead(message);

        // A body is no head, though it may come while its sender's token is still being looked up.
        if (gotRequest) bodyToCome = declaredBytes;
        long beyondBody = size - bodyToCome;
        bodyToCome = Math.max(0, -beyondBody);

        boolean unfinishedHead = awaitsHead && !gotRequest;
        boolean mayHideHead = !sender.hasToken() && beyondBody > ORDINARY_BYTES;
        int more = Math.min(size, LONGEST_BYTES - headBytes);
        if (more > 0 && (unfinishedHead || mayHideHead)) {
            headBytes += more;
            sender.pin((long) GROWTH * more);
        }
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
}
