package dev.muster.provider.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.model.Assignment;
import dev.muster.model.Confidential;
import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.GivenFile;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.provider.PortNumbers;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an instance means inside its VM: its ports, and the user data that bring its variables and files. */
record Guest(Assignment assignment) {
    static final String VARIABLES_FILE = "/etc/muster/environment";
    private static final String HOME = "/var/lib/muster/";
    /** No line of base64 can hold it. */
    private static final String BOUNDARY = "=_muster_=";

    boolean isPublic() {
        return assignment.resources().get(Resources.EIPS) > 0
                || assignment.run().ports().stream().anyMatch(port -> port.expose() == Expose.PUBLIC);
    }

    /** Takes a name or a number. */
    int port(String named) {
        return new PortNumbers(assignment.run().ports()).of(named);
    }

    List<Endpoint> endpoints(@Nullable String privateIp, @Nullable String publicIp) {
        var endpoints = new ArrayList<Endpoint>();
        for (Run.Port port : assignment.run().ports()) {
            String host = port.expose() == Expose.PUBLIC || privateIp == null ? publicIp : privateIp;
            if (host != null && port.expose() != Expose.NONE)
                endpoints.add(new Endpoint(port.name(), host, port(port.name())));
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
        assignment.run().ports().forEach(port -> variables.put(port.variable(), Integer.toString(port(port.name()))));
        assignment
                .run()
                .env()
                .forEach(variable -> variables.putIfAbsent(variable.name(), assignment.valueOf(variable)));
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
