package dev.muster.service.store;

import static dev.muster.service.store.StoreClient.cluster;
import static dev.muster.service.store.StoreClient.instance;
import static dev.muster.service.store.StoreClient.instances;
import static dev.muster.service.store.StoreClient.problem;
import static dev.muster.service.store.StoreClient.value;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.StoreBus;
import dev.muster.bus.StoreBus.EventPage;
import dev.muster.bus.StoreBus.EventQuery;
import dev.muster.bus.StoreBus.ListQuery;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.LabelTest;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ReadingTest {
    private static StoreClient store;

    @BeforeAll
    static void fill() {
        store = new StoreClient(TestDatabase.create());
        store.takeOver();
        Instance failed = instance(new Key("a", "c"), "db", "east", Map.of("tier", "edge-2"));
        store.save(List.of(
                instance(new Key("b", "a"), "web", "west", Map.of("axb", "")),
                failed.withStatus(failed.status().moveTo(InstancePhase.FAILED, "")),
                instance(new Key("a", "b"), "web", "east", Map.of("tier", "edge", "a_b", "")),
                instance(new Key("a", "Z"), "web", "west", Map.of("tier", "core")),
                cluster("east")));
    }

    @AfterAll
    static void close() {
        store.close();
    }

    @Test
    void pagesFollowEachOtherInByteOrder() {
        Page<Resource> first = value(page(null, 2, null));
        Page<Resource> second = value(page(null, 2, first.next()));

        assertThat(names(first)).containsExactly("a/Z", "a/b");
        assertThat(names(second)).containsExactly("a/c", "b/a");
        assertThat(second.next()).isNull();
        assertThat(second.revision()).isEqualTo(5);
        assertThat(names(value(page("a", 2, first.next())))).containsExactly("a/c");
        assertThat(value(page("empty", 2, null))).isEqualTo(new Page<Resource>(List.of(), null, 5));
    }

    @Test
    void aCursorFromElsewhereIsInvalid() {
        String good = value(page(null, 1, null)).next();
        String ofClusters = new Cursor(Kind.CLUSTER, new Key("a", "b")).text();
        for (String bad : List.of("", "!?", "AAAA", good.substring(0, good.length() - 2), ofClusters)) {
            assertThat(problem(page(null, 1, bad)).errors())
                    .extracting(Problem.FieldError::path)
                    .containsExactly("cursor");
        }
        assertThat(problem(page("b", 1, good)).code()).isEqualTo(ErrorCode.INVALID);
    }

    @Test
    void listsFilterOnWorkloadClusterAndPhase() {
        assertThat(filtered(List.of(), "web", "west", null)).containsExactly("a/Z", "b/a");
        assertThat(filtered(List.of(), null, "east", "Failed")).containsExactly("a/c");
        assertThat(filtered(List.of(), "' or true --\0", null, null)).isEmpty();
    }

    @Test
    void selectorsMatchWholeKeysAndValues() {
        assertThat(selected(new LabelTest("tier", List.of("edge"), false))).containsExactly("a/b");
        assertThat(selected(new LabelTest("tier", List.of("edge", "core"), true)))
                .containsExactly("a/c", "b/a");
        assertThat(selected(new LabelTest("tier", List.of(), true))).containsExactly("b/a");
        assertThat(selected(new LabelTest("ier", List.of(), false))).isEmpty();
        assertThat(selected(new LabelTest("a_b", List.of(""), false))).containsExactly("a/b");
        assertThat(selected(new LabelTest("tier", List.of(), false), new LabelTest("a_b", List.of(), true)))
                .containsExactly("a/Z", "a/c");
    }

    @Test
    void theFeedSaysHowFarItWasRead() {
        assertFeed(new EventQuery(0L, 2, null, null, null), 2, 1L, 2L);
        assertFeed(new EventQuery(2L, 10, Kind.INSTANCE, null, null), 5, 3L, 4L);
        assertFeed(new EventQuery(null, 2, null, "a", null), 5, 3L, 4L);
        assertFeed(new EventQuery(null, 10, null, null, "east"), 5, 5L);
        assertFeed(new EventQuery(5L, 10, null, null, null), 5);
        assertThat(problem(store.ask(StoreBus.EVENTS, new EventQuery(6L, 10, null, null, null)))
                        .code())
                .isEqualTo(ErrorCode.REVISION_GONE);
    }

    @Test
    void prunedRevisionsAreGone() {
        try (var brief = new StoreClient(TestDatabase.create(), "events.keep=10")) {
            brief.takeOver();
            brief.save(instances(5100));

            eventually(() -> assertThat(problem(brief.ask(StoreBus.EVENTS, new EventQuery(5089L, 99, null, null, null)))
                            .code())
                    .isEqualTo(ErrorCode.REVISION_GONE));
            assertThat(value(brief.ask(StoreBus.EVENTS, new EventQuery(5090L, 99, null, null, null)))
                            .items())
                    .hasSize(10);
        }
    }

    @Test
    void aSelectorThatMatchesLittleGoesOnOverShortPages() {
        try (var many = new StoreClient(TestDatabase.create())) {
            many.takeOver();
            var all = new ArrayList<>(instances(Catalog.PAGE_TRIES + 1));
            for (int wanted : List.of(3, Catalog.PAGE_TRIES))
                all.set(wanted, instance(all.get(wanted).key(), "web", "east", Map.of("rare", "")));
            many.save(all);
            Function<String, Page<Resource>> after = cursor -> value(many.ask(
                    StoreBus.LIST,
                    new ListQuery(
                            Kind.INSTANCE,
                            null,
                            List.of(new LabelTest("rare", List.of(), false)),
                            null,
                            null,
                            null,
                            10,
                            cursor)));

            Page<Resource> first = after.apply(null);
            assertThat(first.items()).containsExactly(all.get(3));
            Page<Resource> second = after.apply(first.next());
            assertThat(second.items()).containsExactly(all.get(Catalog.PAGE_TRIES));
            assertThat(second.next()).isNull();
        }
    }

    @Test
    void aPageOfLargeDocumentsEndsEarly() {
        try (var large = new StoreClient(TestDatabase.create())) {
            large.takeOver();
            InstanceStatus wordy = InstanceStatus.SCHEDULED.moveTo(InstancePhase.FAILED, "x".repeat(1 << 20));
            large.save(instances(18).stream()
                    .map(instance -> instance.withStatus(wordy))
                    .toList());

            Page<Resource> first = value(large.ask(StoreBus.LIST, query(null, 500, null)));
            Page<Resource> rest = value(large.ask(StoreBus.LIST, query(null, 500, first.next())));
            assertThat(names(first)).hasSize(16);
            assertThat(names(rest)).containsExactly("web-000016", "web-000017");
        }
    }

    private static void assertFeed(EventQuery query, long through, Long... revisions) {
        EventPage page = value(store.ask(StoreBus.EVENTS, query));
        assertThat(page.items()).extracting(Event::revision).containsExactly(revisions);
        assertThat(page.through()).isEqualTo(through);
        assertThat(page.revision()).isEqualTo(5);
    }

    private static ListQuery query(String namespace, int limit, String cursor) {
        return new ListQuery(Kind.INSTANCE, namespace, List.of(), null, null, null, limit, cursor);
    }

    private static Outcome<Page<Resource>> page(String namespace, int limit, String cursor) {
        return store.ask(StoreBus.LIST, query(namespace, limit, cursor));
    }

    private static List<String> selected(LabelTest... selector) {
        return filtered(List.of(selector), null, null, null);
    }

    private static List<String> filtered(List<LabelTest> selector, String workload, String cluster, String phase) {
        return names(value(store.ask(
                StoreBus.LIST, new ListQuery(Kind.INSTANCE, null, selector, workload, cluster, phase, 10, null))));
    }

    private static List<String> names(Page<Resource> page) {
        return page.items().stream().map(item -> item.key().toString()).toList();
    }
}
