package dev.muster.service.bridge;

import static dev.muster.service.bridge.Client.ok;
import static dev.muster.service.bridge.Client.refused;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.muster.bus.Address;
import dev.muster.bus.Asker;
import dev.muster.bus.ControllerBus;
import dev.muster.bus.StoreBus;
import dev.muster.bus.Topic;
import dev.muster.core.Reply;
import dev.muster.model.Outcome;
import io.vertx.core.Promise;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a client cannot reach: the inner addresses, other clients, and anything at all without the token. */
class BridgeIsolationTest {
    private static final List<String> TYPES = List.of("send", "publish", "register", "unregister");

    private final Bench bench = new Bench();

    @AfterEach
    void stop() throws IOException {
        bench.close();
    }

    @Test
    void noFrameGetsToAnAddressOrTopicOfTheBus() throws Exception {
        bench.start();
        List<String> sent = watchTheBus();
        Client client = bench.connect();
        for (String inner : innerAddresses()) {
            for (String type : TYPES) {
                for (String address : List.of(inner, inner + ".default", "muster." + inner))
                    refused(
                            client.exchange(client.frame(type, address, null)),
                            type.equals("publish") ? "MethodNotAllowed" : "NotFound");
            }
            for (String header : List.of("address", "replyAddress", "codecName", "localOnly", "timeout"))
                refused(client.ask("listEvents", null, header, inner), "Invalid");
        }
        assertThat(sent).isEmpty();
    }

    @Test
    void aReplyAddressIsOnlyEchoedAndNoInnerMessageIsHeard() throws Exception {
        bench.start();
        List<String> sent = watchTheBus();
        Client client = bench.connect();
        List<String> inner = innerAddresses();
        for (String address : inner) {
            JsonObject reply = client.exchange(
                    client.frame("send", "muster.listEvents", null).put("replyAddress", address));
            assertThat(reply.getString("address")).isEqualTo(address);
            assertThat(reply.fieldNames()).doesNotContain("replyAddress");
        }
        assertThat(sent)
                .filteredOn(address -> !address.startsWith("__vertx.reply."))
                .hasSameSizeAs(inner)
                .containsOnly(StoreBus.EVENTS.name());

        for (String address : inner) refused(client.register(address), "NotFound");
        for (String address : inner) {
            if (!address.equals(StoreBus.EVENTS.name())) new Topic<Long>(address).publish(bench.vertx.eventBus(), 0L);
        }
        ok(client.ask("listEvents", null));
        client.hearsOnlyAPong();
    }

    @Test
    void aClientCannotHearForgeOrEndAnothersMessages() throws IOException {
        bench.start();
        Client victim = bench.connect();
        Client other = bench.connect();
        ok(victim.register("muster.events"));
        Promise<Outcome<Reply>> commit = Promise.promise();
        await(ControllerBus.WRITE.serve(bench.vertx.eventBus(), write -> commit.future()));
        victim.send(victim.frame("send", "muster.deleteWorkload", null, "name", "web")
                .put("replyAddress", "muster.events.shared"));

        JsonObject forged = JsonObject.of("revision", 99);
        for (String address : List.of("muster.events", "muster.events.shared", "muster.deleteWorkload")) {
            refused(other.exchange(other.frame("publish", address, forged)), "MethodNotAllowed");
            refused(other.exchange(other.frame("unregister", address, null)), "NotFound");
            assertThat(other.exchange(other.frame("send", address, forged)).getString("type"))
                    .isEqualTo("err");
        }
        refused(other.register("muster.deleteWorkload"), "NotFound");
        ok(other.register("muster.events.shared", "name", "nothing"));
        ok(other.exchange(other.frame("send", "muster.listEvents", null).put("replyAddress", "muster.events")));

        commit.complete(new Outcome.Ok<>(new Reply(Reply.Effect.DELETED, null, List.of())));
        assertThat(ok(victim.next()).getString("effect")).isEqualTo("deleted");
        bench.commit(1);
        assertThat(victim.revisions(1)).containsExactly(1L);
        victim.hearsOnlyAPong();
        other.hearsOnlyAPong();
    }

    @Test
    void everyFrameNeedsItsOwnToken() throws IOException {
        bench.start();
        Client client = bench.connect();
        ok(client.register("muster.events", "authorization", "bearer secret"));
        eventually(() -> assertThat(bench.pagesRead).hasValue(2));
        List<String> sent = watchTheBus();
        var addresses = new ArrayList<>(Operations.byAddress(bench.vertx, new Asker(bench.vertx.eventBus()))
                .keySet());
        addresses.add("muster.events");
        for (String address : addresses) {
            for (String type : TYPES) {
                for (String token : Arrays.asList(null, "", "secret", "Bearer wrong"))
                    refused(
                            client.exchange(client.frame(type, address, null, "name", "web", "authorization", token)),
                            "Unauthenticated");
            }
        }
        assertThat(sent)
                .filteredOn(address -> !address.startsWith("__vertx.reply."))
                .containsOnly("audit.refused");
    }

    private List<String> watchTheBus() {
        var sent = new CopyOnWriteArrayList<String>();
        bench.vertx.eventBus().addOutboundInterceptor(delivery -> {
            sent.add(delivery.message().address());
            delivery.next();
        });
        return sent;
    }

    private static List<String> innerAddresses() throws IllegalAccessException {
        var names = new ArrayList<String>();
        for (JavaClass type : new ClassFileImporter().importPackages("dev.muster.bus")) {
            for (Field field : type.reflect().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) continue;
                field.setAccessible(true);
                if (field.get(null) instanceof Address<?, ?> address) names.add(address.name());
                if (field.get(null) instanceof Topic<?> topic) names.add(topic.name());
            }
        }
        assertThat(names)
                .contains(ControllerBus.WRITE.name(), StoreBus.COMMIT.name(), StoreBus.COMMITTED.name())
                .hasSizeGreaterThan(25);
        return names;
    }
}
