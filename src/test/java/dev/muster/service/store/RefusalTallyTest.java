package dev.muster.service.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.AuditRecord;
import dev.muster.model.ErrorCode;
import dev.muster.model.Origin;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalTallyTest {
    private final RefusalTally tally = new RefusalTally();

    @Test
    void aFloodFromOneSourceIsCountedAndHidesNoOther() {
        for (int i = 0; i < 100_000; i++) refuse(null, "10.0.0.1");
        refuse(null, "10.0.0.2");
        tally.nextPeriod();

        List<AuditRecord> records = tally.waiting();
        assertThat(records).hasSize(RefusalTally.OF_A_SOURCE + 2);
        assertThat(total()).isEqualTo(100_001);
        assertThat(records).anyMatch(record -> "10.0.0.2".equals(record.address()) && record.operation() != null);
        assertThat(records.get(records.size() - 1).address()).isEqualTo("10.0.0.1");
    }

    @Test
    void aFloodFromManySourcesHidesNoToken() {
        for (int i = 0; i < 100_000; i++) refuse(null, "source-" + i);
        refuse("ci", "10.0.0.2");
        tally.nextPeriod();

        assertThat(tally.waiting())
                .hasSize(RefusalTally.OF_STRANGERS + RefusalTally.SUMS + 2)
                .anyMatch(record -> "ci".equals(record.actor()) && record.operation() != null);
        assertThat(total()).isEqualTo(100_001);
    }

    @Test
    void whileNothingCanBeStoredMemoryIsBoundedAndTheCountStaysRight() {
        for (int period = 0; period < 100; period++) {
            for (int i = 0; i < 1000; i++) refuse(null, "source-" + i);
            tally.nextPeriod();
        }
        assertThat(tally.waiting().size()).isLessThan(6000);

        long first = total();
        tally.stored(tally.waiting().size());
        tally.sumUp();
        assertThat(first + total()).isEqualTo(100_000);
    }

    private void refuse(String actor, String address) {
        tally.add(AuditRecord.refused(
                Instant.EPOCH,
                actor,
                new Origin(Origin.Way.REST, address, "apply"),
                AuditRecord.Target.NONE,
                ErrorCode.UNAUTHENTICATED));
    }

    private long total() {
        return tally.waiting().stream().mapToLong(AuditRecord::count).sum();
    }
}
