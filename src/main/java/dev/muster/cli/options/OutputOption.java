package dev.muster.cli.options;

import dev.muster.cli.view.Output;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The form of a command's result. */
public final class OutputOption {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORM",
            order = 80,
            converter = Reader.class,
            description = "json or yaml for the server's own document; wide for more columns in a table.")
    Output form = Output.TABLE;

    public Output form() {
        return form;
    }

    static final class Reader implements ITypeConverter<Output> {
        @Override
        public Output convert(String word) {
            return Stream.of(Output.values())
                    .filter(form -> form.name().equalsIgnoreCase(word))
                    .findFirst()
                    .orElseThrow(() ->
                            new TypeConversionException("must be table, wide, json or yaml, was \"" + word + "\"."));
        }
    }
}
