package dev.muster.cli.options;

import dev.muster.format.Quantities;
import dev.muster.model.InvalidField;
import dev.muster.model.Require;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's duration as documents write it: {@code 30s}, {@code 1m30s}. */
public final class DurationReader implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        try {
            Duration duration = Quantities.duration(text);
            Require.atLeast("", duration, Duration.ZERO);
            return duration;
        } catch (InvalidField wrong) {
            throw new TypeConversionException(wrong.getMessage() + ".");
        }
    }
}
