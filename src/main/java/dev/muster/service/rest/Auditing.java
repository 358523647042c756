package dev.muster.service.rest;

import dev.muster.bus.AuditBus;
import dev.muster.model.AuditRecord.Target;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Origin;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the audit trail can say of a request from its route alone. */
final class Auditing {
    /** The group is a kind's plural, on a route that has a kind. */
    private static final Pattern PLURAL = Pattern.compile("/(?:api/v1|v0)/(?:namespaces/[^/]+/)?([a-z]+)(?:/.*)?");

    /** They are posted, and change nothing. */
    private static final Set<String> QUESTIONS = Set.of("plan", "whatIf", "whatIfEach");

    private Auditing() {}

    static Origin originOf(RoutingContext context, Signature signature) {
        return new Origin(Origin.Way.REST, context.request().remoteAddress().hostAddress(), signature.id());
    }

    static void refused(RoutingContext context, Signature signature, Principal principal, Problem problem) {
        boolean writes = !context.request().method().equals(HttpMethod.GET) && !QUESTIONS.contains(signature.id());
        AuditBus.refused(
                context.vertx().eventBus(),
                principal,
                originOf(context, signature),
                targetOf(context),
                writes,
                problem.code());
    }

    private static Target targetOf(RoutingContext context) {
        Matcher path = PLURAL.matcher(context.normalizedPath());
        if (!path.matches()) return Target.NONE;
        Kind kind = Stream.of(Kind.values())
                .filter(each -> each.plural().equals(path.group(1)))
                .findFirst()
                .orElse(null);
        return OrkaRoutes.cover(context.normalizedPath())
                ? new Target(kind, Key.DEFAULT_NAMESPACE, context.pathParam("id"))
                : new Target(kind, context.pathParam("namespace"), context.pathParam("name"));
    }
}
