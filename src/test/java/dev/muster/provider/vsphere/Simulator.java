package dev.muster.provider.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.provider.Trusting;
import dev.muster.provider.cloud.CloudScenarios;
import dev.muster.provider.kubernetes.Programs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** govmomi's simulator of vCenter, with a client that shares no code with the provider. */
final class Simulator {
    private static final String SCRIPT = "scripts/backends/vsphere";
    private static final String HOME = Path.of(
                    System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
                    "muster/backends/vsphere")
            .toString();

    private final Map<String, String> variables;
    private final HttpClient http;

    Simulator() throws Exception {
        stop();
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        variables = Programs.run(Map.of("VSPHERE_PORT", Integer.toString(port)), "", SCRIPT, "up", HOME)
                .lines()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        http = Trusting.client(authority());
        call(
                "Login",
                "SessionManager",
                "SessionManager",
                "<userName>%s</userName><password>%s</password>".formatted(get("USERNAME"), get("PASSWORD")));
    }

    static void stop() {
        Programs.run(Map.of(), "", SCRIPT, "down", HOME);
    }

    String get(String variable) {
        return Objects.requireNonNull(variables.get("VSPHERE_" + variable));
    }

    String authority() {
        try {
            return Files.readString(Path.of(get("CA_FILE")));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** All but the template. */
    List<CloudScenarios.Seen> machines() throws Exception {
        Document reply = retrieve("<pathSet>name</pathSet>", """
        <obj type="Folder">group-d1</obj><skip>true</skip>
        <selectSet xsi:type="TraversalSpec"><name>down</name><type>Folder</type><path>childEntity</path>
          <selectSet><name>down</name></selectSet>
          <selectSet xsi:type="TraversalSpec"><type>Datacenter</type><path>vmFolder</path><selectSet><name>down</name></selectSet></selectSet>
        </selectSet>""");
        List<String> ids = texts(reply, "//objects/obj");
        List<String> names = texts(reply, "//objects/propSet/val");
        assertThat(names).contains("template");
        return IntStream.range(0, ids.size())
                .mapToObj(i -> new CloudScenarios.Seen(ids.get(i), names.get(i)))
                .filter(seen -> !seen.name().equals("template"))
                .toList();
    }

    /** What an XPath finds below a property's value. */
    List<String> read(String machine, String property, String below) throws Exception {
        return texts(
                retrieve("<pathSet>" + property + "</pathSet>", "<obj type=\"VirtualMachine\">" + machine + "</obj>"),
                "//propSet/val" + below);
    }

    /** Its tasks are over when it answers. */
    void order(String method, String machine, String arguments) throws Exception {
        call(method, "VirtualMachine", machine, arguments);
    }

    static String unpack(String guestInfo) throws IOException {
        try (var in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(guestInfo)))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private Document retrieve(String paths, String objects) throws Exception {
        return call(
                "RetrievePropertiesEx",
                "PropertyCollector",
                "propertyCollector",
                "<specSet><propSet><type>VirtualMachine</type>%s</propSet><objectSet>%s</objectSet></specSet><options/>"
                        .formatted(paths, objects));
    }

    private Document call(String method, String type, String id, String arguments) throws Exception {
        String envelope = """
        <Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
        <Body><%s xmlns="urn:vim25"><_this type="%s">%s</_this>%s</%1$s></Body></Envelope>""".formatted(method, type, id, arguments);
        HttpResponse<String> reply = http.send(
                HttpRequest.newBuilder(URI.create(get("URL")))
                        .POST(HttpRequest.BodyPublishers.ofString(envelope))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(reply.body().getBytes(UTF_8)));
    }

    private static List<String> texts(Document document, String xpath) throws Exception {
        var nodes = (NodeList)
                XPathFactory.newDefaultInstance().newXPath().evaluate(xpath, document, XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(i -> nodes.item(i).getTextContent())
                .toList();
    }
}
