package dev.muster.server;

import ch.qos.logback.classic.pattern.ThrowableHandlingConverter;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.muster.bus.RequestId;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.temporal.ChronoUnit;
import org.slf4j.event.KeyValuePair;

/** Writes an event of the log as one JSON object, in ASCII, so that no locale garbles it and no text in it steers a terminal. */
public final class JsonLine extends ThrowableHandlingConverter {
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    @Override
    public String convert(ILoggingEvent event) {
        var line = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(line)) {
            json.writeStartObject();
            json.writeStringField(
                    "time", event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString());
            json.writeStringField("level", event.getLevel().toString());
            json.writeStringField("logger", event.getLoggerName());
            json.writeStringField("message", event.getFormattedMessage());
            String id = event.getMDCPropertyMap().get(RequestId.FIELD);
            if (id != null) json.writeStringField(RequestId.FIELD, id);
            if (event.getKeyValuePairs() != null) {
                for (KeyValuePair pair : event.getKeyValuePairs())
                    json.writeObjectField(
                            pair.key, pair.value instanceof Number ? pair.value : String.valueOf(pair.value));
            }
            if (event.getThrowableProxy() != null)
                json.writeStringField("error", ThrowableProxyUtil.asString(event.getThrowableProxy()));
            json.writeEndObject();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return line.toString();
    }
}
