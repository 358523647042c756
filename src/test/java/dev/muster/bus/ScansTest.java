package dev.muster.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.limits.Holder;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScansTest {
    private static final Holder NOISY = new Holder("noisy", true);

    private final Scans scans = new Scans();
    private final List<Promise<Void>> begun = new ArrayList<>();

    @Test
    void aCallersLineHoldsUpNobodyElse() {
        for (int i = 0; i < 100; i++) scans.run(NOISY, this::slow);
        assertThat(begun).hasSize(Scans.AT_ONCE);

        assertThat(scans.run(new Holder("quiet", true), () -> Future.succeededFuture("read"))
                        .result())
                .isEqualTo("read");
        begun.get(1).complete();
        assertThat(begun).hasSize(Scans.AT_ONCE + 1);
    }

    @Test
    void aScanThatFailsOrThrowsGivesUpItsPlace() {
        for (int i = 0; i < Scans.AT_ONCE; i++) scans.run(NOISY, this::slow);
        Future<Void> last = null;
        for (int i = 0; i < 20_000; i++)
            last = scans.run(NOISY, () -> {
                throw new IllegalStateException("thrown");
            });

        begun.get(0).fail("failed");
        scans.run(NOISY, this::slow);

        assertThat(last.cause()).hasMessage("thrown");
        assertThat(begun).hasSize(Scans.AT_ONCE + 1);
    }

    private Future<Void> slow() {
        Promise<Void> answer = Promise.promise();
        begun.add(answer);
        return answer.future();
    }
}
