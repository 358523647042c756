package dev.muster.cli;

import dev.muster.cli.terminal.Terminal;
import dev.muster.model.Applied;
import dev.muster.model.HostPort;
import dev.muster.model.Key;
import dev.muster.model.Problem;
import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.rpc.pki.Pin;
import dev.muster.server.LonePart;
import dev.muster.server.LoneSite;
import dev.muster.server.Server;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What {@code serve} says when it has started. Scripts wait for these lines, so they are flushed. */
record Announcer(Terminal terminal) {
    void server(Server.Addresses addresses, Optional<Pin> authority, List<String> advice) {
        authority.ifPresent(pin -> terminal.print("Muster's certificate authority has the digest " + pin));
        if (addresses.grpc() != null) terminal.print("gRPC is listening at " + addresses.grpc());
        if (addresses.bridge() != null) terminal.print("The event bus bridge is listening at " + addresses.bridge());
        terminal.print(
                addresses.http() == null
                        ? "Muster is ready. This member has no REST API."
                        : "Muster is ready at " + addresses.url());
        advice.forEach(terminal::print);
        terminal.flush();
    }

    void lonePart(LonePart.Role role, HostPort address, Optional<Pin> authority) {
        String part = Spelling.of(role);
        authority.ifPresent(
                pin -> terminal.print("It has TLS. Start its server with --set tls.trust.%s=%s".formatted(part, pin)));
        terminal.print("The %s is listening at %s".formatted(part, address));
        terminal.flush();
    }

    void site(Settings.Site settings, LoneSite.Started site) {
        if (settings.advertise() == null
                && Set.of("0.0.0.0", "::").contains(site.address().host())) {
            terminal.note(
                    "warning: %s gives a loopback address. Set site.advertise to the HOST:PORT at which the server reaches this site."
                            .formatted(site.registration()));
        }
        terminal.print("The site's certificate has the SHA-256 fingerprint " + site.fingerprint());
        if (site.agents() != null) {
            terminal.print("Join each host with: muster agent --join %s --token-file %s --cluster %s%s"
                    .formatted(
                            site.agents(),
                            site.agentsToken(),
                            settings.name(),
                            site.agentsCa() == null ? "" : " --ca " + site.agentsCa()));
        }
        terminal.print("Register it with: muster apply -f " + site.registration());
        terminal.print("The site is listening at " + site.address());
        terminal.flush();
    }

    /** A refusal does not end the server: a fleet that is short of room needs its control plane more than ever. */
    void applied(Applied applied) {
        warn(applied.warnings());
        int taken = 0;
        for (Applied.Item item : applied.items()) {
            String subject = Spelling.of(item.kind()) + " " + new Key(item.namespace(), item.name());
            item.warnings().forEach(warning -> terminal.note("warning: " + subject + ": " + warning));
            Problem problem = item.problem();
            if (problem == null) taken++;
            else terminal.note("warning: %s was refused: %s %s".formatted(subject, problem.detail(), problem.remedy()));
        }
        terminal.note("Applied %d of %s."
                .formatted(taken, Spelling.count(applied.items().size(), "document")));
    }

    void warn(List<String> warnings) {
        warnings.forEach(warning -> terminal.note("warning: " + warning));
    }
}
