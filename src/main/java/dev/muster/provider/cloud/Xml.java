package dev.muster.provider.cloud;

import dev.muster.provider.CloudFault;
import io.vertx.core.buffer.Buffer;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * An element of a cloud's reply. Namespaces are ignored, so all names are local ones.
 *
 * @param attributes one with a prefix is there only if there is none of its name without: SOAP has both type and xsi:type
 * @param text what stands directly in it, exactly
 */
public record Xml(String name, Map<String, String> attributes, String text, List<Xml> children) {
    private static final int DEEPEST = 100;

    public Xml {
        attributes = Map.copyOf(attributes);
        children = List.copyOf(children);
    }

    /** The root. It is empty unless the document is well formed and has no DTD, so nothing is ever fetched or expanded. */
    public static Optional<Xml> parse(Buffer document) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try {
            XMLStreamReader reader = factory.createXMLStreamReader(new ByteArrayInputStream(document.getBytes()));
            reader.nextTag();
            Xml root = read(reader, 1);
            while (reader.hasNext()) reader.next();
            return Optional.of(root);
        } catch (XMLStreamException malformed) {
            return Optional.empty();
        }
    }

    /** For an element's text or an attribute's value. Throws {@link CloudFault} for a character that XML cannot hold. */
    public static String escape(String text) {
        var escaped = new StringBuilder();
        text.codePoints().forEach(point -> {
            switch (point) {
                case '&' -> escaped.append("&amp;");
                case '<' -> escaped.append("&lt;");
                case '>' -> escaped.append("&gt;");
                case '"', '\'', '\t', '\n', '\r' ->
                    escaped.append("&#").append(point).append(';');
                default -> escaped.appendCodePoint(allowed(point));
            }
        });
        return escaped.toString();
    }

    /** Every element at the end of this path of names, in the document's order. */
    public List<Xml> all(String... path) {
        Stream<Xml> found = Stream.of(this);
        for (String step : path)
            found = found.flatMap(parent -> parent.children.stream()).filter(child -> child.name.equals(step));
        return found.toList();
    }

    public Optional<Xml> first(String... path) {
        return all(path).stream().findFirst();
    }

    /** The text of the first element at this path, unless there is no element or no text. */
    public Optional<String> textAt(String... path) {
        return first(path).map(Xml::text).filter(found -> !found.isEmpty());
    }

    public Optional<String> attribute(String attribute) {
        return Optional.ofNullable(attributes.get(attribute));
    }

    private static Xml read(XMLStreamReader reader, int depth) throws XMLStreamException {
        if (depth > DEEPEST) throw new XMLStreamException("It is nested too deeply.");
        String name = reader.getLocalName();
        var attributes = new HashMap<String, String>();
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            QName attribute = reader.getAttributeName(i);
            if (attribute.getPrefix().isEmpty() || !attributes.containsKey(attribute.getLocalPart()))
                attributes.put(attribute.getLocalPart(), reader.getAttributeValue(i));
        }
        var text = new StringBuilder();
        var children = new ArrayList<Xml>();
        while (reader.next() != XMLStreamConstants.END_ELEMENT) {
            if (reader.isStartElement()) children.add(read(reader, depth + 1));
            else if (reader.isCharacters()) text.append(reader.getText());
        }
        return new Xml(name, attributes, text.toString(), children);
    }

    private static int allowed(int point) {
        if (point < ' ' || (point >= 0xD800 && point <= 0xDFFF) || point == 0xFFFE || point == 0xFFFF)
            throw CloudFault.invalid(
                    "A name or credential holds a control character, which cannot be sent to this cloud. Remove it.");
        return point;
    }
}
