package dev.muster.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Aligned columns. A column in which no row has anything is left out. */
public final class Table {
    private static final int GAP = 3;

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(List<String> headings) {
        this.headings = List.copyOf(headings);
    }

    public Table(String... headings) {
        this(List.of(headings));
    }

    public void add(List<String> cells) {
        rows.add(cells.stream().map(Escapes::line).toList());
    }

    public void add(String... cells) {
        add(List.of(cells));
    }

    public int size() {
        return rows.size();
    }

    /** The headings, then the rows; nothing when there are no rows. */
    public List<String> lines() {
        if (rows.isEmpty()) return List.of();
        int[] widths = new int[headings.size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                if (!row.get(i).isEmpty())
                    widths[i] = Math.max(
                            widths[i],
                            Math.max(width(row.get(i)), headings.get(i).length()));
            }
        }
        return Stream.concat(Stream.of(headings), rows.stream())
                .map(row -> line(row, widths))
                .toList();
    }

    private static String line(List<String> cells, int[] widths) {
        var line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            if (widths[i] == 0) continue;
            // A mark in an empty cell keeps the fields in place for tools that split at spaces.
            String cell = cells.get(i).isEmpty() && hasLaterColumn(widths, i) ? "-" : cells.get(i);
            line.append(cell).append(" ".repeat(widths[i] - width(cell) + GAP));
        }
        return line.toString().stripTrailing();
    }

    private static boolean hasLaterColumn(int[] widths, int column) {
        return Arrays.stream(widths, column + 1, widths.length).anyMatch(width -> width > 0);
    }

    private static int width(String text) {
        return text.codePoints().map(Table::cellsOf).sum();
    }

    private static int cellsOf(int letter) {
        if (letter < 0x300) return 1;
        if (Character.getType(letter) == Character.NON_SPACING_MARK) return 0;
        boolean wide = (letter >= 0x2e80 && letter <= 0xa4cf)
                || (letter >= 0xac00 && letter <= 0xd7a3)
                || (letter >= 0xff00 && letter <= 0xff60)
                || (letter >= 0x1f300 && letter <= 0x1faff)
                || Character.isIdeographic(letter);
        return wide ? 2 : 1;
    }
}
