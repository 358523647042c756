package dev.muster.format;

import static java.util.Map.entry;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.muster.format.Codec.Author;
import dev.muster.model.Bytes;
import dev.muster.model.Confidential;
import dev.muster.model.Cpu;
import dev.muster.model.HostPort;
import dev.muster.model.InvalidField;
import dev.muster.model.Portion;
import dev.muster.model.Spelling;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A type that is written as one value. Its parser throws {@link InvalidField}. */
record ScalarCodec(String noun, Function<String, Object> parser, Printer printer) implements Codec {
    private static final Printer AS_TEXT = (value, out) -> out.writeString(value.toString());
    private static final Printer AS_WHOLE = (value, out) -> out.writeNumber(((Number) value).longValue());
    private static final Pattern HOST = Pattern.compile("[\\p{L}\\p{N}._:%-]+");

    /** For text that no other resource has, which would only push the shared ones out. */
    static final Codec UNIQUE_TEXT = new ScalarCodec("text", text -> text, AS_TEXT);

    private static final Map<Class<?>, Codec> KNOWN = Map.ofEntries(
            entry(String.class, new ScalarCodec("text", Repeats::share, AS_TEXT)),
            entry(
                    Boolean.class,
                    new ScalarCodec(
                            "true or false", ScalarCodec::truth, (value, out) -> out.writeBoolean((Boolean) value))),
            entry(
                    Integer.class,
                    new ScalarCodec(
                            "a whole number",
                            text -> (int) Quantities.whole(text, Integer.MIN_VALUE, Integer.MAX_VALUE),
                            AS_WHOLE)),
            entry(
                    Long.class,
                    new ScalarCodec(
                            "a whole number",
                            text -> Quantities.whole(text, Long.MIN_VALUE, Long.MAX_VALUE),
                            AS_WHOLE)),
            entry(
                    Double.class,
                    new ScalarCodec("a number", Quantities::decimal, (value, out) -> print((Double) value, out))),
            entry(Cpu.class, new ScalarCodec("a number of cores", Quantities::cpu, AS_TEXT)),
            entry(Bytes.class, new ScalarCodec("a size", Quantities::bytes, AS_TEXT)),
            entry(
                    Duration.class,
                    new ScalarCodec(
                            "a duration",
                            Quantities::duration,
                            (value, out) -> out.writeString(Spelling.of((Duration) value)))),
            entry(
                    Instant.class,
                    new ScalarCodec("a time", Times::parse, new Recent(time -> "\"" + time + "\"")::write)),
            entry(HostPort.class, new ScalarCodec("HOST:PORT", ScalarCodec::hostPort, AS_TEXT)),
            entry(
                    Portion.class,
                    new ScalarCodec(
                            "a number or a percentage",
                            Quantities::portion,
                            (value, out) -> print((Portion) value, out))),
            entry(
                    Confidential.class,
                    new ScalarCodec(
                            "text",
                            Confidential::new,
                            (value, out) -> out.writeString(((Confidential) value).text()))));

    interface Printer {
        void print(Object value, JsonGenerator out) throws IOException;
    }

    /** Null if the type is no scalar. */
    static @Nullable Codec of(Class<?> type) {
        return type.isEnum()
                ? ofEnum(type)
                : KNOWN.get(MethodType.methodType(type).wrap().returnType());
    }

    @Override
    public @Nullable Object read(Node node, Author author, Findings findings) {
        if (!(node instanceof Node.Text text)) {
            String hint = noun.equals("text") ? "; put it in quotes if it is meant as text" : "";
            findings.error(node.place(), "", "must be " + noun + ", but is " + node.shape() + hint);
            return null;
        }
        try {
            return parser.apply(author == Author.FOREIGN ? text.text().strip() : text.text());
        } catch (InvalidField e) {
            findings.sureError(node.place(), "", String.valueOf(e.getMessage()));
            return null;
        }
    }

    @Override
    public void write(Object value, Form form, JsonGenerator out) throws IOException {
        printer.print(value, out);
    }

    private static Codec ofEnum(Class<?> type) {
        var spellings = new LinkedHashMap<Object, String>();
        var constants = new HashMap<String, Object>();
        for (Object constant : type.getEnumConstants()) {
            String spelling = Spelling.of((Enum<?>) constant);
            spellings.put(constant, spelling);
            constants.put(spelling, constant);
            constants.put(Wording.folded(spelling), constant);
        }
        var written = new IdentityHashMap<Object, SerializedString>();
        spellings.forEach((constant, spelling) -> written.put(constant, new SerializedString(spelling)));
        String noun = (spellings.size() > 1 ? "one of " : "") + String.join(", ", spellings.values());
        Function<String, Object> parser = text -> {
            Object constant = constants.get(text);
            if (constant == null) constant = constants.get(Wording.folded(text.strip()));
            if (constant != null) return constant;
            String guess = Wording.meant(text, spellings.values())
                    .map(word -> "; did you mean " + word + "?")
                    .orElse("");
            throw new InvalidField("", "must be " + noun + "; was " + Wording.quoted(text) + guess);
        };
        return new ScalarCodec(noun, parser, (value, out) -> out.writeString(written.get(value)));
    }

    private static boolean truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw Quantities.invalid("must be true or false", text);
        };
    }

    private static HostPort hostPort(String text) {
        String address = text.strip();
        if (!HOST.matcher(address.replace("[", "").replace("]", "")).matches())
            throw Quantities.invalid("must be HOST:PORT with no scheme or path, such as 127.0.0.1:8080", text);
        return HostPort.parse(address);
    }

    private static void print(Portion portion, JsonGenerator out) throws IOException {
        if (portion.percent()) out.writeString(portion.toString());
        else out.writeNumber(portion.amount());
    }

    /** Prices and coordinates read better as 10 and 0.0004 than as 10.0 and 4.0E-4. */
    private static void print(double number, JsonGenerator out) throws IOException {
        double size = Math.abs(number);
        if (size >= 1e-3 && size < 1e7 && number != Math.rint(number)) out.writeNumber(number);
        else if (size == 0 || (size >= 1e-9 && size < 1e15))
            out.writeNumber(BigDecimal.valueOf(number).stripTrailingZeros().toPlainString());
        else out.writeNumber(number);
    }
}
