package dev.muster.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import java.util.List;

/** What {@code /metrics} said. */
record Scrape(String text) {
    static Scrape of(Api api) {
        Api.Answer answer = api.get("/metrics");
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return new Scrape(answer.body());
    }

    /** The series is written as in the scrape, with its labels. */
    double value(String series) {
        List<String> lines =
                text.lines().filter(line -> line.startsWith(series + " ")).toList();
        assertThat(lines).as(series).hasSize(1);
        return Double.parseDouble(lines.get(0).substring(series.length() + 1));
    }
}
