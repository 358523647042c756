package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonLineTest {
    @Test
    void textOfAnyKindStaysInItsField() throws Exception {
        String text = "a\"},\n{\"level\":\"x\\ \033[2J " + (char) 0x202e + (char) 0x2028 + " %n {}";
        var event = new LoggingEvent(
                "",
                new LoggerContext().getLogger("test"),
                Level.ERROR,
                "{}",
                new IllegalStateException(text),
                new Object[] {text});
        event.setMDCPropertyMap(Map.of("requestId", "r-1"));

        String line = new JsonLine().convert(event);

        assertThat(line).matches("[ -~]+");
        JsonNode read = new ObjectMapper().readTree(line);
        assertThat(read.path("level").asText()).isEqualTo("ERROR");
        assertThat(read.path("message").asText()).isEqualTo(text);
        assertThat(read.path("requestId").asText()).isEqualTo("r-1");
        assertThat(read.path("error").asText()).contains(text, "JsonLineTest");
        assertThat(new PlainMessage().convert(event)).startsWith("[r-1] a");
    }
}
