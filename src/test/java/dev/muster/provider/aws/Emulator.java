package dev.muster.provider.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** The EC2 emulator on a free loopback port, and a client that shares no code with Muster. Its addresses are real, and never dialled. */
final class Emulator {
    static final String REGION = "us-east-1";
    private static final Path HOME = Path.of(
            Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache"),
            "muster",
            "backends",
            "ec2");

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Properties variables = new Properties();

    /** It is empty, even if an earlier test has left it running. */
    Emulator() throws IOException, InterruptedException {
        stop();
        variables.load(new StringReader(script("up")));
        assertThat(endpoint()).startsWith("http://127.0.0.1:");
    }

    static void stop() throws IOException, InterruptedException {
        script("down");
    }

    String endpoint() {
        return variables.getProperty("AWS_ENDPOINT_URL");
    }

    String image() {
        return variables.getProperty("EC2_IMAGE_ID");
    }

    /** The texts at an XPath in the reply to an action, which may be followed by its fields. */
    List<String> ask(String action, String path) throws Exception {
        return select(call(action), path);
    }

    String call(String action) throws IOException, InterruptedException {
        // It reads the service and the region from the signature, and checks nothing.
        HttpResponse<String> response = client.send(
                HttpRequest.newBuilder(URI.create(endpoint()))
                        .header(
                                "Authorization",
                                "AWS4-HMAC-SHA256 Credential=testing/20200101/" + REGION
                                        + "/ec2/aws4_request, SignedHeaders=host, Signature=0")
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString("Version=2016-11-15&Action=" + action))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    static List<String> select(String document, String path) throws Exception {
        var parsed = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(document)));
        var found =
                (NodeList) XPathFactory.newDefaultInstance().newXPath().evaluate(path, parsed, XPathConstants.NODESET);
        return IntStream.range(0, found.getLength())
                .mapToObj(i -> found.item(i).getTextContent())
                .toList();
    }

    private static String script(String verb) throws IOException, InterruptedException {
        var builder = new ProcessBuilder("scripts/backends/ec2", verb, HOME.toString()).redirectErrorStream(true);
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            builder.environment().put("EC2_PORT", Integer.toString(free.getLocalPort()));
        }
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
