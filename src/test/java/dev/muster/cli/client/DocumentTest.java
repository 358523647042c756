package dev.muster.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DocumentTest {
    @Test
    void passesOnOrderAndNumbersExactly() {
        String json = "{\"z\":[1.50,12345678901234567890,true,null],\"a\":{},\"m\":\"é\\n\"}";
        Document document = Document.parse(json).orElseThrow();
        assertThat(document.json()).isEqualTo(json);
        assertThat(Document.parse(document.indentedJson()).orElseThrow().json()).isEqualTo(json);
    }

    @Test
    void whatIsAbsentOrOfAnotherTypeReadsAsNothing() {
        Document document = Document.parse("{\"a\": {\"b\": \"text\"}}").orElseThrow();
        assertThat(document.text("a.b")).isEqualTo("text");
        assertThat(document.text("a.b.c")).isEmpty();
        assertThat(document.number("a.b")).isZero();
        assertThat(document.list("a")).isEmpty();
        assertThat(document.has("x")).isFalse();
    }

    @Test
    void takesExactlyOneValue() {
        for (String text : List.of("", "{", "[1,", "{} {}", "1.27.3", "down"))
            assertThat(Document.parse(text)).as(text).isEmpty();
    }
}
