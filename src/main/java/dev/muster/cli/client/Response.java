package dev.muster.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;

/** The server's answer to one request. */
public record Response(int status, String body, List<String> warnings) {
    private static final Pattern WARNING = Pattern.compile("299 - \"([^\"]*)\"");

    public Response {
        warnings = List.copyOf(warnings);
    }

    static Response of(HttpResponse<String> answer) {
        List<String> warnings = answer.headers().allValues("Warning").stream()
                .flatMap(header -> WARNING.matcher(header).results())
                .map(match -> decode(match.group(1)))
                .toList();
        return new Response(answer.statusCode(), answer.body(), warnings);
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    public boolean succeeded() {
        return status / 100 == 2;
    }

    public Document document() {
        return Document.parse(body).filter(Document::isObject).orElseThrow(this::foreign);
    }

    Failure failure() {
        return Document.parse(body)
                .filter(problem -> problem.has("detail"))
                .map(Failure::of)
                .orElseGet(this::foreign);
    }

    private Failure foreign() {
        return Failure.answered(
                status,
                "The server answered with status " + status + " and something that Muster does not send.",
                "Check that --server or MUSTER_SERVER names Muster's HTTP address.");
    }
}
