package dev.muster.provider.vsphere;

import dev.muster.provider.cloud.Xml;
import io.vertx.core.buffer.Buffer;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Part of a request, with all text escaped. vCenter wants elements in the order of its schema. */
record Markup(String xml) {
    static final Markup NONE = new Markup("");

    static Markup of(String name, Markup... content) {
        return element(name, "", joined(content));
    }

    /** For an element whose type is a subtype of the one that the schema names. */
    static Markup typed(String name, String type, Markup... content) {
        return element(name, " xsi:type=\"" + Xml.escape(type) + "\"", joined(content));
    }

    static Markup text(String name, Object value) {
        return element(name, "", Xml.escape(value.toString()));
    }

    static Markup ref(String name, Moref ref) {
        return element(name, " type=\"" + Xml.escape(ref.type()) + "\"", Xml.escape(ref.id()));
    }

    /** An entry of a machine's extraConfig. Empty text removes it. */
    static Markup option(String key, String value) {
        return of("extraConfig", text("key", key), element("value", " xsi:type=\"xsd:string\"", Xml.escape(value)));
    }

    static <T> Markup each(Collection<T> items, Function<T, Markup> writer) {
        return new Markup(items.stream().map(writer).map(Markup::xml).collect(Collectors.joining()));
    }

    static Buffer envelope(String method, Moref target, Markup... arguments) {
        return Buffer.buffer("<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
                + "<soapenv:Envelope xmlns:soapenv=\"http://schemas.xmlsoap.org/soap/envelope/\""
                + " xmlns:xsd=\"http://www.w3.org/2001/XMLSchema\" xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">"
                + "<soapenv:Body>"
                + element(method, " xmlns=\"urn:vim25\"", ref("_this", target).xml + joined(arguments)).xml
                + "</soapenv:Body></soapenv:Envelope>");
    }

    /** It may hold a password or user data. */
    @Override
    public String toString() {
        return "(hidden)";
    }

    private static Markup element(String name, String attributes, String content) {
        return new Markup("<" + name + attributes + ">" + content + "</" + name + ">");
    }

    private static String joined(Markup... parts) {
        return each(List.of(parts), part -> part).xml;
    }
}
