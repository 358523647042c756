package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Each format that Muster reads, in each way that people write a file and each way that they get one wrong. */
class EveryFormatTest {
    private static final String SAMPLES = "dev.muster.format.Sample#ALL";

    @ParameterizedTest
    @FieldSource(SAMPLES)
    void anOrdinaryVariantGivesWhatTheCleanFileGives(Sample sample) {
        String clean = sample.clean();
        variants(sample).forEach((name, text) -> {
            assertThat(sample.read(text)).as(name + ":\n" + text).isEqualTo(clean);
            String windows = "\ufeff" + text.replace("\n", "\r\n");
            assertThat(sample.read(windows)).as(name + " from Windows").isEqualTo(clean);
            assertThat(sample.reader().apply(windows.getBytes(UTF_16LE)))
                    .as(name + " in UTF-16LE")
                    .isEqualTo(clean);
            assertThat(sample.reader().apply(text.getBytes(UTF_16BE)))
                    .as(name + " in UTF-16BE")
                    .isEqualTo(clean);
        });
    }

    private static Map<String, String> variants(Sample sample) {
        String yaml = Styles.yaml(sample.text());
        String json = Styles.json(sample.text());
        String key = sample.keys().get(0);
        var variants = new LinkedHashMap<String, String>();
        variants.put("YAML", yaml);
        variants.put("empty documents", "---\n# nothing\n---\n" + yaml + "---\n\n---\n");
        variants.put("YAML comments", "# it's “ours”\n" + yaml.replace("\n", "  # a: {b\n"));
        variants.put(
                "anchors",
                yaml.replaceFirst(
                        "(?m)^( *)" + key + ": (.*)", "$1<<: {" + key + ": &first $2}\n$1" + key + ": *first"));
        variants.put("quoted YAML", yaml.replaceAll("(?m): ([^\"\\[\\n].*)$", ": '$1'"));
        variants.put("curly YAML", yaml.replaceAll("(?m)(?<!password): ([^\"\\[\\n].*)$", ": “$1”"));
        variants.put("fenced", "```yaml\n" + yaml + "```\n");
        variants.put("JSON", json);
        variants.put("JSON with tabs", json.replace("  ", "\t"));
        variants.put("JSON comments", "// ours\n" + json.replace(",\n", ", /* \" */ // and\n"));
        variants.put("trailing commas", json.replaceAll("\n( *[}\\]])", ",\n$1"));
        variants.put("curly JSON", json.replaceAll("\"([^\"]*)\"", "“$1”"));
        variants.put("quoted numbers", json.replaceAll("(?m): ([0-9.]+|true|false)(,?)$", ": \"$1\"$2"));
        String shouted = yaml;
        for (String choice : sample.choices()) {
            assertThat(shouted).contains(": " + choice + "\n");
            shouted = shouted.replace(": " + choice + "\n", ": " + choice.toUpperCase(Locale.ROOT) + "\n");
        }
        variants.put("upper-case choices", shouted);
        return variants;
    }

    @ParameterizedTest
    @FieldSource(SAMPLES)
    void eachFaultInYamlIsNamedAtItsPlace(Sample sample) {
        String misspelt = sample.keys().get(0);
        String doubled = sample.keys().get(1);
        String last = sample.keys().get(2);
        new Spoilt(sample, Styles.yaml(sample.text())).misspell(misspelt).check();
        new Spoilt(sample, Styles.yaml(sample.text())).repeat(doubled).check();
        new Spoilt(sample, Styles.yaml(sample.text())).tab(last).check();
        new Spoilt(sample, Styles.yaml(sample.text())).openBrace(last).check();
    }

    @ParameterizedTest
    @FieldSource(SAMPLES)
    void brokenSyntaxHidesNoOtherError(Sample sample) {
        List<String> keys = sample.keys();
        String yaml = Styles.yaml(sample.text());
        new Spoilt(sample, yaml)
                .repeat(keys.get(1))
                .misspell(keys.get(0))
                .tab(keys.get(2))
                .check();
        new Spoilt(sample, yaml)
                .misspell(keys.get(0))
                .tab(keys.get(2))
                .openBrace(keys.get(1))
                .check();
        new Spoilt(sample, Styles.json(sample.text()))
                .repeat(keys.get(1))
                .misspell(keys.get(0))
                .dropLastBracket()
                .check();
    }

    /** A sample with faults put in, and the errors that they must give. */
    private static final class Spoilt {
        private final Sample sample;
        private final List<String> lines;
        private final List<String> expected = new ArrayList<>();

        Spoilt(Sample sample, String text) {
            this.sample = sample;
            this.lines = new ArrayList<>(text.lines().toList());
        }

        Spoilt misspell(String key) {
            String slip = key.substring(0, 2) + key.substring(3);
            int line = edit(key, text -> text.replace(key, slip));
            return expect(
                    line + ":" + column(line),
                    slip + " is not a known (field|setting); did you mean (?i:.*" + key.replace("_", "_?") + ")\\?");
        }

        /** It moves the lines below, so it comes before other faults. */
        Spoilt repeat(String key) {
            int line = edit(key, text -> text);
            String text = lines.get(line - 1);
            lines.add(line - 1, text.contains("\":") && !text.endsWith(",") ? text + "," : text);
            return expect(
                    (line + 1) + ":" + column(line), key + " is given twice, first on line " + line + "; keep one");
        }

        Spoilt tab(String key) {
            return expect(edit(key, text -> "\t" + text.strip()) + ":1", "it has a tab; use spaces");
        }

        Spoilt openBrace(String key) {
            int line = edit(key, text -> text.replaceFirst(": .*", ": {a: b"));
            return expect("\\d+:\\d+", "the '\\{' on line " + line + " needs its '}'");
        }

        Spoilt dropLastBracket() {
            lines.remove(lines.size() - 1);
            return expect("\\d+:\\d+", "on line 1 needs its '[}\\]]'");
        }

        void check() {
            String text = String.join("\n", lines) + "\n";
            List<String> errors = sample.read(text).lines().toList();
            assertThat(errors).as(text).hasSameSizeAs(expected);
            for (String pattern : expected)
                assertThat(errors).as(text).anyMatch(error -> error.matches(pattern), pattern);
        }

        private int edit(String key, UnaryOperator<String> change) {
            var start = Pattern.compile("^ *\"?" + key + "\"?: ");
            int index = 0;
            while (!start.matcher(lines.get(index)).find()) index++;
            lines.set(index, change.apply(lines.get(index)));
            return index + 1;
        }

        private int column(int line) {
            return 1
                    + lines.get(line - 1).length()
                    - lines.get(line - 1).stripLeading().length();
        }

        private Spoilt expect(String position, String message) {
            expected.add(Sample.FILE + ":" + position + ": .*" + message + ".*");
            return this;
        }
    }
}
