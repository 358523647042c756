package dev.muster.provider.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.provider.CloudFault;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class XmlTest {
    @Test
    void findsElementsByTheirLocalNames() {
        Xml root = parse("""
        <?xml version="1.0"?><!-- a reply -->
        <s:a xmlns:s="urn:s" xmlns="urn:d"><b><c>1</c><c><![CDATA[<2>]]></c></b><b><s:c>3</s:c><d/></b></s:a>""").orElseThrow();

        assertThat(root.name()).isEqualTo("a");
        assertThat(root.all("b", "c")).extracting(Xml::text).containsExactly("1", "<2>", "3");
        assertThat(root.textAt("b", "c")).contains("1");
        assertThat(root.textAt("b", "d")).isEmpty();
        assertThat(root.first("c")).isEmpty();
    }

    @Test
    void anAttributeWithoutAPrefixHidesOneWith() {
        Xml root = parse("<a xmlns:x='urn:x'><b x:type='no' type='1'/><b type='2' x:type='no'/><b x:type='3'/></a>")
                .orElseThrow();

        assertThat(root.all("b"))
                .extracting(b -> b.attribute("type").orElseThrow())
                .containsExactly("1", "2", "3");
    }

    @Test
    void readsNothingThatIsMalformedOrHasADtd() {
        assertThat(List.of(
                        "",
                        "Bad Gateway",
                        "<a><b></a>",
                        "<a>",
                        "<a/><b/>",
                        "<a>&e;</a>",
                        "<!DOCTYPE a><a/>",
                        "<!DOCTYPE a [<!ENTITY e 'text'>]><a>&e;</a>",
                        "<a>".repeat(200) + "</a>".repeat(200)))
                .allSatisfy(document -> assertThat(parse(document)).isEmpty());
    }

    @Test
    void escapedTextComesBackAsItWas() {
        String text = " <a b=\"c\" d='e'>&amp; ]]> \t\r\n größe \uD83D\uDE00 ";
        Xml root = parse("<a b='%1$s' c=\"%1$s\">%1$s</a>".formatted(Xml.escape(text)))
                .orElseThrow();

        assertThat(root.text()).isEqualTo(text);
        assertThat(root.attributes()).containsEntry("b", text).containsEntry("c", text);
    }

    @Test
    void refusesWhatXmlCannotHoldWithoutRepeatingIt() {
        assertThatThrownBy(() -> Xml.escape("secret\0"))
                .isInstanceOf(CloudFault.class)
                .hasMessageContaining("control character")
                .hasMessageNotContaining("secret");
    }

    private static Optional<Xml> parse(String document) {
        return Xml.parse(Buffer.buffer(document));
    }
}
