package dev.muster.member;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** Follows the event feed from its start. Whenever a stream ends or falls silent, it resumes at the next member. */
final class Watcher {
    private static final int SILENCE_MILLIS = 2000;

    private final List<String> urls;
    private final String token;
    private final Queue<String> events = new ConcurrentLinkedQueue<>();
    private final Set<String> sources = ConcurrentHashMap.newKeySet();
    private String last = "0";

    Watcher(List<String> urls, String token) {
        this.urls = urls;
        this.token = token;
        var thread = new Thread(() -> {
            for (int turn = 0; ; turn++) follow(this.urls.get(turn % this.urls.size()));
        });
        thread.setDaemon(true);
        thread.start();
    }

    /** As JSON, in the order in which they came. */
    List<String> events() {
        return List.copyOf(events);
    }

    /** The members that it has had events from. */
    Set<String> sources() {
        return sources;
    }

    private void follow(String url) {
        try {
            var stream = (HttpURLConnection)
                    URI.create(url + "/api/v1/events/stream").toURL().openConnection();
            stream.setConnectTimeout(SILENCE_MILLIS);
            stream.setReadTimeout(SILENCE_MILLIS);
            stream.setRequestProperty("Authorization", "Bearer " + token);
            stream.setRequestProperty("Last-Event-ID", last);
            try (var lines =
                    new BufferedReader(new InputStreamReader(stream.getInputStream(), StandardCharsets.UTF_8))) {
                read(lines, url);
            }
        } catch (IOException ended) {
            LockSupport.parkNanos(50_000_000);
        }
    }

    /** An event counts once the empty line after it has come. */
    private void read(BufferedReader lines, String url) throws IOException {
        String id = null;
        String data = null;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.startsWith("id: ")) id = line.substring(4);
            if (line.startsWith("data: ")) data = line.substring(6);
            if (!line.isEmpty() || data == null) continue;
            events.add(data);
            sources.add(url);
            last = id;
            data = null;
        }
    }
}
