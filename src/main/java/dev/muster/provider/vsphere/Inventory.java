package dev.muster.provider.vsphere;

import static dev.muster.provider.vsphere.Markup.each;
import static dev.muster.provider.vsphere.Markup.ref;
import static dev.muster.provider.vsphere.Markup.text;
import static dev.muster.provider.vsphere.Markup.typed;

import dev.muster.provider.cloud.Xml;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Reads properties through vCenter's property collector. A result is whole, or it is a failure. */
final class Inventory {
    /** A page is parsed on the event loop, so it is kept small. */
    private static final int PAGE = 100;

    private static final int MOST_PAGES = 5000;

    private final VimSession session;

    /** The properties to read of a type and its subtypes. */
    record Wanted(String type, List<String> paths) {
        Wanted(String type, String... paths) {
            this(type, List.of(paths));
        }
    }

    Inventory(VimSession session) {
        this.session = session;
    }

    /** Those that are gone are left out. */
    Future<List<Entity>> read(Collection<Moref> objects, Wanted... wanted) {
        if (objects.isEmpty()) return Future.succeededFuture(List.of());
        return session.within(login ->
                retrieve(login, each(objects, object -> Markup.of("objectSet", ref("obj", object))), true, wanted));
    }

    Future<Optional<Entity>> read(Moref object, String... paths) {
        return read(List.of(object), new Wanted(object.type(), paths))
                .map(found -> found.stream().findFirst());
    }

    /** All of these types that the user may see. */
    Future<List<Entity>> list(List<String> types, Wanted... wanted) {
        return session.within(login -> login.call(
                        "CreateContainerView",
                        login.service("viewManager"),
                        ref("container", login.service("rootFolder")),
                        each(types, type -> text("type", type)),
                        text("recursive", true))
                .map(created -> Moref.of(VimSession.required(created, "returnval")))
                .compose(view -> retrieve(login, contentOf(view), false, wanted)
                        .transform(found -> destroy(login, view, found))));
    }

    private static Markup contentOf(Moref view) {
        return Markup.of(
                "objectSet",
                ref("obj", view),
                text("skip", true),
                typed(
                        "selectSet",
                        "TraversalSpec",
                        text("type", "ContainerView"),
                        text("path", "view"),
                        text("skip", false)));
    }

    /** A view seems empty once its session has ended, so what it showed counts only if the session has outlived it. */
    private static Future<List<Entity>> destroy(VimSession.Login login, Moref view, AsyncResult<List<Entity>> found) {
        return login.call("DestroyView", view).transform(destroyed -> {
            if (destroyed.failed() && (found.succeeded() || VimFault.is(destroyed.cause(), VimFault.NOT_AUTHENTICATED)))
                return Future.failedFuture(destroyed.cause());
            return found.succeeded() ? Future.succeededFuture(found.result()) : Future.failedFuture(found.cause());
        });
    }

    private static Future<List<Entity>> retrieve(
            VimSession.Login login, Markup objects, boolean mayBeGone, Wanted... wanted) {
        Markup properties = each(
                List.of(wanted),
                one -> Markup.of(
                        "propSet", text("type", one.type()), each(one.paths(), path -> text("pathSet", path))));
        return login.call(
                        "RetrievePropertiesEx",
                        login.service("propertyCollector"),
                        Markup.of("specSet", properties, objects, text("reportMissingObjectsInResults", mayBeGone)),
                        Markup.of("options", text("maxObjects", PAGE)))
                .compose(page -> gather(login, page, new ArrayList<>(), 1));
    }

    private static Future<List<Entity>> gather(VimSession.Login login, Xml page, List<Entity> found, int pages) {
        Moref collector = login.service("propertyCollector");
        Optional<Markup> token = page.textAt("returnval", "token").map(next -> text("token", next));
        try {
            if (pages > MOST_PAGES)
                throw new IllegalStateException("vCenter's list has more than " + MOST_PAGES + " pages.");
            page.all("returnval", "objects").forEach(object -> entity(object).ifPresent(found::add));
        } catch (VimFault | IllegalStateException unusable) {
            if (token.isEmpty()) return Future.failedFuture(unusable);
            return login.call("CancelRetrievePropertiesEx", collector, token.get())
                    .transform(over -> Future.failedFuture(unusable));
        }
        if (token.isEmpty()) return Future.succeededFuture(found);
        return login.call("ContinueRetrievePropertiesEx", collector, token.get())
                .compose(next -> gather(login, next, found, pages + 1));
    }

    /** A session that has ended shows here, in a reply with status 200. What the user may not read counts as unset. */
    private static Optional<Entity> entity(Xml object) {
        for (Xml missing : object.all("missingSet", "fault")) {
            VimFault fault = VimFault.reported(missing);
            if (VimFault.is(fault, VimFault.NOT_FOUND)) return Optional.empty();
            if (!VimFault.is(fault, "NoPermission")) throw fault;
        }
        var properties = new HashMap<String, Xml>();
        for (Xml property : object.all("propSet"))
            property.first("val")
                    .ifPresent(value ->
                            properties.put(VimSession.required(property, "name").text(), value));
        return Optional.of(new Entity(Moref.of(VimSession.required(object, "obj")), properties));
    }
}
