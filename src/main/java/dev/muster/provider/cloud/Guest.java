package dev.muster.provider.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Assignment;
import dev.muster.model.Confidential;
import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.GivenFile;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What an instance means inside its VM: its ports, and the user data that bring its variables and files. */
record Guest(Assignment assignment) {
    static final String VARIABLES_FILE = "/etc/muster/environment";
    private static final String HOME = "/var/lib/muster/";
    private static final int FIRST_PICKED_PORT = 20_000;
    /** No line of base64 can hold it. */
    private static final String BOUNDARY = "=_muster_=";

    boolean isPublic() {
        return assignment.resources().get(Resources.EIPS) > 0
                || assignment.run().ports().stream().anyMatch(port -> port.expose() == Expose.PUBLIC);
    }

    /** Takes a name or a number. */
    int port(String named) {
        return assignment.run().ports().stream()
                .filter(port -> port.name().equals(named))
                .findFirst()
                .map(this::number)
                .orElseGet(() -> Integer.parseInt(named));
    }

    List<Endpoint> endpoints(@Nullable String privateIp, @Nullable String publicIp) {
        var endpoints = new ArrayList<Endpoint>();
        for (Run.Port port : assignment.run().ports()) {
            String host = port.expose() == Expose.PUBLIC || privateIp == null ? publicIp : privateIp;
            if (host != null && port.expose() != Expose.NONE)
                endpoints.add(new Endpoint(port.name(), host, number(port)));
        }
        return endpoints;
    }

    /** The workload's own are passed on untouched if there is nothing to add, since not every guest runs cloud-init. */
    @Nullable
    Confidential userData() {
        Run run = assignment.run();
        String own = run.vm() == null ? null : run.vm().userData();
        if (run.env().isEmpty() && run.files().isEmpty() && run.ports().stream().allMatch(port -> port.port() != null))
            return own == null ? null : new Confidential(own);
        return new Confidential("Content-Type: multipart/mixed; boundary=\"" + BOUNDARY + "\"\nMIME-Version: 1.0\n\n"
                + part("text/cloud-boothook", furnishing()) + (own == null ? "" : part("text/plain", own)) + "--"
                + BOUNDARY + "--\n");
    }

    /** A boothook runs before anything of the workload's own, and is not overridden by its {@code write_files}. */
    private String furnishing() {
        var variables = new LinkedHashMap<String, String>();
        assignment.run().ports().forEach(port -> variables.put(port.variable(), Integer.toString(number(port))));
        assignment.run().env().forEach(variable -> variables.put(variable.name(), assignment.valueOf(variable)));
        var lines = new StringBuilder();
        variables.forEach((name, value) ->
                lines.append(name).append('=').append(Quoting.shell(value)).append('\n'));
        var script = new StringBuilder("#cloud-boothook\n#!/bin/sh\nset -e\n")
                .append(writing(VARIABLES_FILE, lines.toString(), 0600));
        for (GivenFile file : assignment.run().files())
            script.append(writing(
                    file.path().startsWith("/") ? file.path() : HOME + file.path(),
                    assignment.contentOf(file),
                    file.permissions(file.secret() == null ? 0644 : 0600)));
        return script.toString();
    }

    private int number(Run.Port port) {
        if (port.port() != null) return port.port();
        List<Run.Port> ports = assignment.run().ports();
        long earlier = ports.subList(0, ports.indexOf(port)).stream()
                .filter(other -> other.port() == null)
                .count();
        return IntStream.iterate(FIRST_PICKED_PORT, number -> number + 1)
                .filter(number -> ports.stream().noneMatch(other -> Objects.equals(other.port(), number)))
                .skip(earlier)
                .findFirst()
                .orElseThrow();
    }

    private static String writing(String path, String content, int mode) {
        return "install -D -m %o /dev/null %s\necho '%s' | base64 -d > %2$s\n"
                .formatted(mode, Quoting.shell(path), Base64.getEncoder().encodeToString(content.getBytes(UTF_8)));
    }

    private static String part(String type, String text) {
        return "--%s\nContent-Type: %s; charset=\"utf-8\"\nContent-Transfer-Encoding: base64\n\n%s\n"
                .formatted(
                        BOUNDARY,
                        type,
                        Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(text.getBytes(UTF_8)));
    }
}
