package dev.muster.bus;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.MessageCodec;

/** Carries a message by reference, which is safe because messages are immutable. Between members, messages travel in
 * their {@link WireForm}. */
public final class Envelope implements MessageCodec<Object, Object> {
    private static final String NAME = "muster";

    private Envelope() {}

    /** Call once on a new Vert.x instance, before any verticle starts. */
    public static Vertx install(Vertx vertx) {
        vertx.eventBus().registerCodec(new Envelope());
        return vertx;
    }

    static DeliveryOptions options() {
        return new DeliveryOptions().setCodecName(NAME).setLocalOnly(true);
    }

    @Override
    public Object transform(Object message) {
        return message;
    }

    @Override
    public void encodeToWire(Buffer buffer, Object message) {
        throw new IllegalStateException("A local-only message was sent to another process.");
    }

    @Override
    public Object decodeFromWire(int position, Buffer buffer) {
        throw new IllegalStateException("A local-only message came from another process.");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public byte systemCodecID() {
        return -1;
    }
}
