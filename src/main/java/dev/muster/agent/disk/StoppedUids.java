package dev.muster.agent.disk;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The instances that were most recently told to stop, so that a late start cannot undo a stop. */
public final class StoppedUids {
    private final Path file;
    private final int most;
    private final Set<String> uids = new LinkedHashSet<>();
    private int linesInFile;

    /** Whether the file lacks some, or may end in half a line. */
    private boolean needsRewrite = true;

    public StoppedUids(Path file, int most) throws IOException {
        this.file = file;
        this.most = most;
        if (!Files.exists(file)) return;
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(this::remember);
    }

    public boolean contains(String uid) {
        return uids.contains(uid);
    }

    /** They are on the disk when this returns. If it throws, they are in memory, and the next call tries again. */
    public void addAll(List<String> stopped) throws IOException {
        List<String> added = stopped.stream().filter(uid -> !uids.contains(uid)).toList();
        added.forEach(this::remember);
        if (needsRewrite || linesInFile + added.size() > 2 * most) {
            needsRewrite = true;
            DurableFiles.store(file, lines(uids));
            linesInFile = uids.size();
        } else if (!added.isEmpty()) {
            needsRewrite = true;
            DurableFiles.append(file, lines(added));
            linesInFile += added.size();
        }
        needsRewrite = false;
    }

    private void remember(String uid) {
        uids.add(uid);
        if (uids.size() > most) uids.remove(uids.iterator().next());
    }

    private static String lines(Collection<String> some) {
        return some.stream().map(uid -> uid + "\n").collect(Collectors.joining());
    }
}
