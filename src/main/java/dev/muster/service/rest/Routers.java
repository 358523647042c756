package dev.muster.service.rest;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A router tries its routes in turn, each with a regular expression, so every new operation would slow all others. A
 * request therefore goes to one that has only the routes with as many segments as its path. No route has a wildcard.
 */
final class Routers {
    private final Router whole;
    private final Map<Integer, Router> bySegments = new HashMap<>();

    /** The supplier makes a new router with all routes at each call. */
    Routers(Supplier<Router> routers) {
        whole = routers.get();
        for (Route route : whole.getRoutes()) {
            if (route.getPath() != null)
                bySegments.computeIfAbsent(segments(route.getPath()), count -> narrowed(routers.get(), count));
        }
    }

    void handle(HttpServerRequest request) {
        String path = request.path();
        (path != null && isNormal(path) ? bySegments.getOrDefault(segments(path), whole) : whole).handle(request);
    }

    private static Router narrowed(Router router, int count) {
        router.getRoutes().stream()
                .filter(route -> route.getPath() != null && segments(route.getPath()) != count)
                .forEach(Route::remove);
        return router;
    }

    /** The router resolves escapes, dots and spare slashes, which may change the number of segments. */
    private static boolean isNormal(String path) {
        return path.startsWith("/")
                && !path.endsWith("/")
                && !path.contains("%")
                && !path.contains("//")
                && !path.contains("/.");
    }

    private static int segments(String path) {
        int count = 0;
        for (int at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) count++;
        return count;
    }
}
