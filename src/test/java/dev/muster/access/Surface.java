package dev.muster.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Every operation that the contract and the protocol files have, and who is expected to get through to each. */
final class Surface {
    private static final Pattern DECLARATION =
            Pattern.compile("^\\s*(package|service|rpc) ([\\w.]+)", Pattern.MULTILINE);

    record Route(String id, String method, String path, boolean takesBody, boolean takesDryRun) {}

    private Surface() {}

    static List<Route> routes() throws IOException {
        JsonNode contract = new ObjectMapper()
                .valueToTree(new Load(LoadSettings.builder().build())
                        .loadFromString(Files.readString(Path.of("src/main/resources/openapi.yaml"))));
        var routes = new ArrayList<Route>();
        for (var path : contract.get("paths").properties()) {
            for (var method : path.getValue().properties()) {
                if (method.getKey().equals("parameters")) continue;
                JsonNode operation = method.getValue();
                routes.add(new Route(
                        operation.get("operationId").asText(),
                        method.getKey().toUpperCase(Locale.ROOT),
                        path.getKey(),
                        operation.has("requestBody"),
                        operation.path("parameters").toString().contains("/dryRun")));
            }
        }
        return routes;
    }

    /** As {@code package.Service/Method}. */
    static List<String> methods() throws IOException {
        var methods = new ArrayList<String>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/proto"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                var latest = new HashMap<String, String>();
                for (Matcher found = DECLARATION.matcher(Files.readString(file)); found.find(); ) {
                    latest.put(found.group(1), found.group(2));
                    if (found.group(1).equals("rpc"))
                        methods.add(latest.get("package") + "." + latest.get("service") + "/" + found.group(2));
                }
            }
        }
        return methods;
    }

    static Map<String, List<String>> audiences() throws IOException {
        var audiences = new HashMap<String, List<String>>();
        List<String> callers = List.of();
        for (String line : Files.readAllLines(Path.of("src/test/resources/access/operations.txt"))) {
            if (line.isBlank() || line.strip().startsWith("#")) continue;
            List<String> words = List.of(line.strip().split(" +"));
            if (!line.startsWith(" ")) {
                callers = words;
                continue;
            }
            for (String operation : words) {
                if (audiences.put(operation, callers) != null) throw new AssertionError(operation + " comes twice");
            }
        }
        return audiences;
    }
}
