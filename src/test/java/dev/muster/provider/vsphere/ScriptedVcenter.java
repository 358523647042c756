package dev.muster.provider.vsphere;

import static dev.muster.testing.Eventually.await;

import dev.muster.provider.cloud.Xml;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A vCenter that keeps to the API's reference where the simulator does not: it pages, ends sessions, and runs tasks in the background.
 * Its inventory changes only when the test changes it.
 */
final class ScriptedVcenter {
    static final String PASSWORD = "s3cr<t> & \"more\"";

    private static final int PAGE = 4;
    private static final Map<String, String> SUPERTYPES =
            Map.of("DistributedVirtualPortgroup", "Network", "OpaqueNetwork", "Network");

    /** Every call that arrived. */
    final List<Xml> calls = new CopyOnWriteArrayList<>();

    final Set<String> sessions = ConcurrentHashMap.newKeySet();
    final Map<String, List<String>> views = new ConcurrentHashMap<>();
    /** By method: replies that come once, in place of the usual one. */
    final Map<String, Answer> once = new ConcurrentHashMap<>();
    /** By method: what happens once, just before it is served. */
    final Map<String, Runnable> before = new ConcurrentHashMap<>();
    /** By method: the fault that its task ends in. Without one it succeeds, and with empty text it runs on. */
    final Map<String, String> endings = new ConcurrentHashMap<>();

    final String url;
    private final Map<String, Thing> things = new ConcurrentSkipListMap<>();
    private final Map<String, List<String>> pages = new HashMap<>();

    private int serial;

    record Answer(int status, String body) {
        static Answer of(String method, String content) {
            return new Answer(
                    200, envelope("<%sResponse xmlns=\"urn:vim25\">%s</%1$sResponse>".formatted(method, content)));
        }

        static Answer fault(String type, String detail) {
            return new Answer(
                    500,
                    envelope(("<s:Fault><faultcode>ServerFaultCode</faultcode><faultstring>Words on %s.</faultstring>"
                                    + "<detail><%1$sFault xmlns=\"urn:vim25\" xsi:type=\"%1$s\">%s</%1$sFault></detail></s:Fault>")
                            .formatted(type, detail)));
        }

        private static String envelope(String body) {
            return "<s:Envelope xmlns:s=\"http://schemas.xmlsoap.org/soap/envelope/\" xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">"
                    + "<s:Body>" + body + "</s:Body></s:Envelope>";
        }
    }

    /** A managed object. */
    final class Thing {
        private final String type;
        private final Map<String, String> values = new ConcurrentHashMap<>();

        private Thing(String type) {
            this.type = type;
        }

        Thing set(String path, Object xml) {
            values.put(path, "<val>" + xml + "</val>");
            return this;
        }

        Thing unset(String... paths) {
            List.of(paths).forEach(values::remove);
            return this;
        }

        Thing link(String path, String id) {
            values.put(path, reference("val", id));
            return this;
        }

        Thing links(String path, String... ids) {
            return set(
                    path,
                    Stream.of(ids)
                            .map(id -> reference("ManagedObjectReference", id))
                            .collect(Collectors.joining()));
        }
    }

    ScriptedVcenter(Vertx vertx, HttpServerOptions options) {
        HttpServer server = await(vertx.createHttpServer(options)
                .exceptionHandler(handshake -> {})
                .requestHandler(request -> request.body().onSuccess(body -> serve(request, body)))
                .listen(0, "127.0.0.1"));
        url = (options.isSsl() ? "https" : "http") + "://127.0.0.1:" + server.actualPort();
        things.put("root", new Thing("Folder").set("name", "Datacenters"));
    }

    Thing add(String type, String id, String name, String parent) {
        things.put(id, new Thing(type).set("name", name).link("parent", parent));
        return get(id);
    }

    Thing get(String id) {
        return Objects.requireNonNull(things.get(id), id);
    }

    void remove(String id) {
        things.remove(id);
    }

    List<Xml> calls(String method) {
        return calls.stream().filter(call -> call.name().equals(method)).toList();
    }

    List<String> tasks() {
        return calls.stream()
                .map(Xml::name)
                .filter(method -> method.endsWith("_Task"))
                .toList();
    }

    private void serve(HttpServerRequest request, Buffer body) {
        Xml call = Xml.parse(body)
                .flatMap(root -> root.first("Body"))
                .orElseThrow()
                .children()
                .get(0);
        Optional.ofNullable(before.remove(call.name())).ifPresent(Runnable::run);
        Answer answer =
                request.path().equals("/sdk") ? once.remove(call.name()) : new Answer(404, "<html>Not found</html>");
        if (answer == null) answer = usual(call, request);
        calls.add(call);
        request.response().setStatusCode(answer.status()).end(answer.body());
    }

    private Answer usual(Xml call, HttpServerRequest request) {
        String method = call.name();
        String cookie = String.valueOf(request.getHeader("Cookie"));
        if (method.equals("RetrieveServiceContent"))
            return Answer.of(
                    method,
                    "<returnval><rootFolder type='Folder'>root</rootFolder><about><apiType>VirtualCenter</apiType><instanceUuid>vc-1</instanceUuid></about>"
                            + "<propertyCollector type='PropertyCollector'>collector</propertyCollector><viewManager type='ViewManager'>views</viewManager>"
                            + "<sessionManager type='SessionManager'>sessions</sessionManager><searchIndex type='SearchIndex'>index</searchIndex></returnval>");
        if (method.equals("Login")) return login(call, request);
        if (method.equals("RetrievePropertiesEx")) return page(method, retrieve(call, sessions.contains(cookie)));
        if (!sessions.contains(cookie)) return Answer.fault("NotAuthenticated", "");
        String target = call.textAt("_this").orElseThrow();
        return switch (method) {
            case "Logout" -> done(method, sessions.remove(cookie));
            case "CreateContainerView" -> {
                views.put(
                        "view-" + ++serial,
                        call.all("type").stream().map(Xml::text).toList());
                yield Answer.of(method, "<returnval type='ContainerView'>view-" + serial + "</returnval>");
            }
            case "DestroyView" -> done(method, views.remove(target) != null);
            case "ContinueRetrievePropertiesEx" ->
                page(method, pages.remove(call.textAt("token").orElseThrow()));
            case "CancelRetrievePropertiesEx" ->
                done(method, pages.remove(call.textAt("token").orElseThrow()) != null);
            case "FindChild" -> Answer.of(method, "");
            default -> things.containsKey(target) ? task(method) : Answer.fault("ManagedObjectNotFound", "");
        };
    }

    private Answer login(Xml call, HttpServerRequest request) {
        if (!call.textAt("password").equals(Optional.of(PASSWORD))) return Answer.fault("InvalidLogin", "");
        String cookie = "vmware_soap_session=\"" + ++serial + "\"";
        sessions.add(cookie);
        request.response().putHeader("Set-Cookie", cookie + "; Path=/; HttpOnly; Secure;");
        return Answer.of("Login", "<returnval/>");
    }

    private Answer task(String method) {
        String ending = endings.get(method);
        Thing task = new Thing("Task")
                .set("info.state", ending == null ? "success" : ending.isEmpty() ? "running" : "error");
        if (ending != null && !ending.isEmpty())
            task.set(
                    "info.error",
                    "<fault xsi:type='%s'/><localizedMessage>Words on %1$s.</localizedMessage>".formatted(ending));
        things.put(method, task);
        return Answer.of(method, reference("returnval", method));
    }

    /** Without a session, a view is empty, and an object's properties are in its missingSet. */
    private List<String> retrieve(Xml call, boolean signedIn) {
        List<String> named =
                call.all("specSet", "objectSet", "obj").stream().map(Xml::text).toList();
        List<String> viewed = signedIn ? views.getOrDefault(named.get(0), List.of()) : List.of();
        var objects = new ArrayList<String>();
        things.forEach((id, thing) -> {
            if (!named.contains(id) && (!viewed.contains(thing.type) || id.equals("root"))) return;
            var content = new StringBuilder(reference("obj", id));
            for (Xml wanted : call.all("specSet", "propSet")) {
                if (!List.of("ManagedEntity", thing.type, SUPERTYPES.getOrDefault(thing.type, ""))
                        .contains(wanted.textAt("type").orElseThrow())) continue;
                for (Xml path : wanted.all("pathSet")) {
                    if (!signedIn) content.append(missing(path.text(), "NotAuthenticated"));
                    else if (thing.values.containsKey(path.text()))
                        content.append("<propSet><name>%s</name>%s</propSet>"
                                .formatted(path.text(), thing.values.get(path.text())));
                }
            }
            objects.add("<objects>" + content + "</objects>");
        });
        return objects;
    }

    static String missing(String path, String fault) {
        return "<missingSet><path>%s</path><fault><fault xsi:type='%s'/><localizedMessage/></fault></missingSet>"
                .formatted(path, fault);
    }

    private Answer page(String method, List<String> objects) {
        if (objects.isEmpty()) return Answer.of(method, "");
        if (objects.size() <= PAGE) return Answer.of(method, "<returnval>" + String.join("", objects) + "</returnval>");
        pages.put("page-" + ++serial, objects.subList(PAGE, objects.size()));
        return Answer.of(
                method,
                "<returnval><token>page-%d</token>%s</returnval>"
                        .formatted(serial, String.join("", objects.subList(0, PAGE))));
    }

    private static Answer done(String method, boolean found) {
        return found ? Answer.of(method, "") : Answer.fault("ManagedObjectNotFound", "");
    }

    private String reference(String element, String id) {
        return "<%s type='%s' xsi:type='ManagedObjectReference'>%s</%1$s>".formatted(element, get(id).type, id);
    }
}
