package dev.muster.service.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StandingTest {
    private static final Standing.Verdict ANSWERS = new Standing.Verdict(null);
    private final Standing standing = new Standing();
    private Instant now = Instant.EPOCH;

    @Test
    void oneMissIsForgivenAndEveryAnswerIsTold() {
        assertThat(standing.probed("refused", now)).isEmpty();
        assertThat(standing.probed(null, now)).contains(ANSWERS);
        assertThat(standing.probed(null, now)).contains(ANSWERS);
        assertThat(standing.probed("refused", now)).isEmpty();
        assertThat(standing.probed("refused", now)).contains(new Standing.Verdict("refused"));
        assertThat(standing.probed(null, now)).contains(ANSWERS);
    }

    @Test
    void oneThatHangsIsKeptOutForGrowingTimesUntilItHasLongBehaved() {
        assertThat(Stream.generate(this::secondsOutAfterAHang).limit(8).toList())
                .containsExactly(10, 20, 40, 80, 160, 320, 600, 600);
        now = now.plus(Standing.FORGIVEN_AFTER).plusSeconds(1);
        assertThat(secondsOutAfterAHang()).isEqualTo(10);
    }

    private int secondsOutAfterAHang() {
        standing.hung("no answer", now);
        int seconds = 0;
        for (; !standing.probed(null, now).orElseThrow().equals(ANSWERS); seconds++) now = now.plusSeconds(1);
        return seconds;
    }
}
