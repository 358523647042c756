package dev.muster.bus;

/** Which member of a clustered control plane a message is for. */
public sealed interface Addressee {
    record ActiveController() implements Addressee {}

    record Dispatcher(String name) implements Addressee {}

    record Named(String member) implements Addressee {}
}
