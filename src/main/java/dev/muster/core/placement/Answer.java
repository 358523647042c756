package dev.muster.core.placement;

import java.util.List;

/** What comes back from a scheduler. */
public sealed interface Answer {
    /** One offer for each question, in order. */
    record Offers(List<Offer> offers) implements Answer {}

    /** It missed a message, and needs its whole pool. */
    record OutOfStep() implements Answer {}

    record Failed(String error) implements Answer {}
}
