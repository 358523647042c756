/** JMH benchmarks of the decisions in {@code core}. {@code mvn -Pjmh} runs them. */
@NullMarked
package dev.muster.benchmark;

import org.jspecify.annotations.NullMarked;
