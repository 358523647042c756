package dev.muster.agent.process;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * What a process writes. It appends straight to the file, so that it never depends on the agent being there. Hence the
 * file cannot be renamed away: its end is copied to an older one, and it is emptied.
 */
public record OutputLog(Path file, long limitBytes) {
    private static final int LONGEST_TAIL_BYTES = 1 << 20;
    private static final int LONGEST_LINE = 300;

    public long size() {
        return file.toFile().length();
    }

    /** Keeps the two files at about the limit each. */
    public void trim() throws IOException {
        if (size() <= limitBytes) return;
        try (FileChannel current = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            try (FileChannel older = FileChannel.open(
                    older(),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.TRUNCATE_EXISTING)) {
                long position = Math.max(0, current.size() - limitBytes);
                position += current.transferTo(position, limitBytes, older);
                // Also what was written during that copy.
                current.transferTo(position, limitBytes / 4, older);
            } finally {
                // Even if the copy failed: on a full disk, this is what makes room.
                current.truncate(0);
            }
        }
    }

    /** The last lines, or as many of them as fit in a megabyte. */
    public String tail(int lines) throws IOException {
        byte[] recent = end(file, LONGEST_TAIL_BYTES);
        byte[] earlier = end(older(), LONGEST_TAIL_BYTES - recent.length);
        byte[] both = Arrays.copyOf(earlier, earlier.length + recent.length);
        System.arraycopy(recent, 0, both, earlier.length, recent.length);
        int start = both.length;
        for (int found = 0; found < lines && start > 0; found++) {
            do start--;
            while (start > 0 && both[start - 1] != '\n');
        }
        return new String(both, start, both.length - start, StandardCharsets.UTF_8);
    }

    /** The last line with text that was written since the file had that size, made fit for a status message. */
    public String lastLineSince(long earlierSize) {
        try {
            long written = size() >= earlierSize ? size() - earlierSize : size();
            String text = new String(end(file, (int) Math.min(written, 4096)), StandardCharsets.UTF_8).strip();
            String line = text.substring(text.lastIndexOf('\n') + 1)
                    .replaceAll("\\p{Cc}", " ")
                    .strip();
            return line.codePoints()
                    .limit(LONGEST_LINE)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
        } catch (IOException unreadable) {
            return "";
        }
    }

    private Path older() {
        return file.resolveSibling(file.getFileName() + ".1");
    }

    private static byte[] end(Path from, int most) throws IOException {
        if (!Files.exists(from)) return new byte[0];
        try (var input = new RandomAccessFile(from.toFile(), "r")) {
            long length = input.length();
            byte[] bytes = new byte[(int) Math.min(length, most)];
            input.seek(length - bytes.length);
            return Arrays.copyOf(bytes, Math.max(0, input.read(bytes)));
        }
    }
}
