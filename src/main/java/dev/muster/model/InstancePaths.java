package dev.muster.model;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** The rules for the paths of files and volumes. One that is relative starts in a process's working folder, or at a container's root. */
final class InstancePaths {
    private static final int LONGEST = 1024;
    private static final int LONGEST_PART = 255;

    private InstancePaths() {}

    /** Without empty parts and single dots. */
    static String tidy(String field, String path) {
        List<String> parts = Stream.of(path.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        Require.that(!parts.isEmpty() && !path.isBlank(), field, "must name a file or folder, such as conf/app.yaml");
        Require.that(!parts.contains(".."), field, "must not have '..' in it");
        Require.that(
                path.chars().noneMatch(c -> Character.isISOControl(c) || ":,\\\"".indexOf(c) >= 0),
                field,
                "must have no colon, comma, backslash, double quote or control character");
        Require.that(
                path.length() <= LONGEST
                        && parts.stream()
                                .allMatch(part -> part.getBytes(StandardCharsets.UTF_8).length <= LONGEST_PART),
                field,
                "must be at most 1024 characters, and 255 bytes between two slashes");
        return (path.startsWith("/") ? "/" : "") + String.join("/", parts);
    }

    /** None may lie inside another: a secret would be left behind in a volume. */
    static void requireApart(List<GivenFile> files, List<Mount> volumes, boolean relativeOnly) {
        var fields = new LinkedHashMap<String, String>();
        for (int i = 0; i < files.size(); i++)
            fields.put("files[" + i + "].path", files.get(i).path());
        for (int i = 0; i < volumes.size(); i++)
            fields.put("volumes[" + i + "].path", volumes.get(i).path());
        var taken = new LinkedHashMap<String, String>();
        fields.forEach((field, path) -> {
            Require.that(
                    !relativeOnly || !path.startsWith("/"),
                    field,
                    "must be relative, because a process gets nothing outside its working folder");
            String rooted = (path.startsWith("/") ? "" : "/") + path + "/";
            taken.forEach((other, otherField) -> {
                if (rooted.startsWith(other) || other.startsWith(rooted))
                    throw new InvalidField(field, "overlaps " + otherField);
            });
            taken.put(rooted, field);
        });
    }
}
