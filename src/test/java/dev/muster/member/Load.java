package dev.muster.member;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Creates workloads at every member, and records each acknowledgement. A write that gets none is repeated with its
 * {@code Idempotency-Key} at the next member, so it must never be told that its own workload exists.
 */
final class Load {
    private static final String SIMULATED = """
            {"metadata": {"name": "%s"}, "apiVersion": "muster/v1", "kind": "Workload",
             "spec": {"replicas": 2, "run": {"container": {"image": "web"}}, "placement": {"where": {"provider": ["fake"]}}}}""";

    /** Each start adds the instance's name to a file. */
    private static final String REAL = """
            {"metadata": {"name": "%s"}, "apiVersion": "muster/v1", "kind": "Workload",
             "spec": {"run": {"process": {"command": ["sh", "-c", "echo $MUSTER_INSTANCE >> \\"$0\\"; exec sleep 3600", "%s"]}},
                      "placement": {"where": {"cluster": ["rack"]}, "whenFull": "wait"}}}""";

    private static final int WRITERS = 6;
    private static final long PACE_NANOS = 150_000_000;

    private final List<Api> members;
    private final Path starts;
    private final Map<String, String> uids = new ConcurrentHashMap<>();
    private final List<String> surprises = new CopyOnWriteArrayList<>();
    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger unknown = new AtomicInteger();
    private final List<Thread> writers;
    private volatile boolean stopped;

    Load(List<Api> members, Path starts) {
        this.members = members;
        this.starts = starts;
        writers = IntStream.range(0, WRITERS)
                .mapToObj(writer -> new Thread(this::write))
                .toList();
        writers.forEach(Thread::start);
    }

    /** Returns when that many more writes are acknowledged. */
    void awaitMore(int writes) {
        int enough = uids.size() + writes;
        eventually(() -> assertThat(uids.size()).isGreaterThanOrEqualTo(enough));
        assertThat(surprises).isEmpty();
    }

    /** Gives the uid of each workload, by name. */
    Map<String, String> finish() throws InterruptedException {
        stopped = true;
        for (Thread writer : writers) writer.join();
        assertThat(surprises).isEmpty();
        assertThat(unknown).as("writes whose outcome was unknown").hasPositiveValue();
        return uids;
    }

    private void write() {
        while (!stopped) {
            int number = sent.incrementAndGet();
            String name = "w" + number;
            String body = number % 20 == 0 ? REAL.formatted(name, starts) : SIMULATED.formatted(name);
            for (int attempt = number; !isSettled(members.get(attempt % members.size()), name, body); attempt++)
                LockSupport.parkNanos(PACE_NANOS);
            LockSupport.parkNanos(PACE_NANOS);
        }
    }

    private boolean isSettled(Api member, String name, String body) {
        Api.Answer answer;
        try {
            answer = member.send(
                    "POST",
                    "namespaces/default/workloads",
                    body,
                    "Content-Type",
                    "application/json",
                    "Idempotency-Key",
                    name);
        } catch (UncheckedIOException noAnswer) {
            unknown.incrementAndGet();
            return false;
        }
        if (answer.status() == 503 && answer.headers().firstValue("Retry-After").isPresent()) {
            if (answer.body().contains("may or may not")) unknown.incrementAndGet();
            return false;
        }
        if (answer.status() == 201)
            uids.put(name, answer.json().at("/metadata/uid").asText());
        else surprises.add(name + ": " + answer.status() + " " + answer.body());
        return true;
    }
}
