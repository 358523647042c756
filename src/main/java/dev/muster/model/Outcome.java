package dev.muster.model;

import java.util.function.Function;

/** A value, or the reason why there is none. */
public sealed interface Outcome<T> {
    record Ok<T>(T value) implements Outcome<T> {}

    record Refused<T>(Problem problem) implements Outcome<T> {}

    default <R> R fold(Function<? super T, ? extends R> onValue, Function<Problem, ? extends R> onProblem) {
        return this instanceof Ok<T> ok ? onValue.apply(ok.value()) : onProblem.apply(((Refused<T>) this).problem());
    }

    default <R> Outcome<R> then(Function<? super T, Outcome<R>> next) {
        return this.<Outcome<R>>fold(next, Refused::new);
    }
}
