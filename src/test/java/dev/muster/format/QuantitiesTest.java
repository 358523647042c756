package dev.muster.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.InvalidField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({"2,2000", "0.5,500", ".5,500", "500m,500", "1e3,1000000", "0,0"})
    void cores(String text, long millis) {
        assertThat(Quantities.cpu(text).millis()).isEqualTo(millis);
    }

    @ParameterizedTest
    @CsvSource({
        "1G,1000000000",
        "1Gi,1073741824",
        "1.5Ki,1536",
        "2 MiB,2097152",
        "129e6,129000000",
        "0.1Ki,103",
        "1E,1000000000000000000"
    })
    void sizes(String text, long count) {
        assertThat(Quantities.bytes(text).count()).isEqualTo(count);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "200ms,200", "1m30s,90000", "1.5h,5400000", "2000us,2"})
    void durations(String text, long millis) {
        assertThat(Quantities.duration(text)).hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "0.0001", "500M", "2Gi", "1,5", "1e999", "1e999999999", "NaN"})
    void notCores(String text) {
        assertThatExceptionOfType(InvalidField.class).isThrownBy(() -> Quantities.cpu(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "512m", "1GB", "1gi", "0.5", "-1Gi", "2Ei", "99999999999999999999", "1e-999"})
    void notSizes(String text) {
        assertThatExceptionOfType(InvalidField.class).isThrownBy(() -> Quantities.bytes(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "-1s", "1d", "1m30", "1ns", "9999999999999h"})
    void notDurations(String text) {
        assertThatExceptionOfType(InvalidField.class).isThrownBy(() -> Quantities.duration(text));
    }

    @Test
    void timesNeedAZoneAndARealDate() {
        assertThat(Times.parse("2030-01-31T13:00:00.25+01:00"))
                .isEqualTo(Times.parse("2030-01-31T12:00:00.250Z"))
                .isEqualTo("2030-01-31T12:00:00.250Z");
        assertThatExceptionOfType(InvalidField.class).isThrownBy(() -> Times.parse("2030-02-30T12:00:00Z"));
        assertThatExceptionOfType(InvalidField.class).isThrownBy(() -> Times.parse("2030-01-31T12:00:00"));
    }

    @Test
    void plainAmountsAreExactAndNeverWrapAround() {
        assertThat(Quantities.bytes("1Ei").count()).isEqualTo(1L << 60);
        assertThat(Quantities.bytes("999999999999999999").count()).isEqualTo(999_999_999_999_999_999L);
        assertThat(Quantities.cpu("007k").millis()).isEqualTo(7_000_000);
        assertThatThrownBy(() -> Quantities.bytes("8Ei")).hasMessageContaining("too large");
        assertThatThrownBy(() -> Quantities.bytes("16Ei")).hasMessageContaining("too large");
        assertThatThrownBy(() -> Quantities.cpu("9223372036854776")).hasMessageContaining("too large");
    }
}
