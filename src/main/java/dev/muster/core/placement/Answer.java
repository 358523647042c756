package dev.muster.core.placement;

import java.util.List;

/** What comes back from a scheduler. */
public sealed interface Answer {
    /** One offer for each question, in order. */
    record Offers(List<Offer> offers) implements Answer {}

    /** It missed a message, and needs its whole pool. */
    record OutOfStep() implements Answer {}

    /** It answered with an error, which goes to the clients. */
    record Failed(String error) implements Answer {}

    /** It did not answer, so its pool goes to the others. */
    record Unreachable(String error) implements Answer {}
}
