package dev.muster.provider.cloud.kubeadm;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A cluster's labels as its nodes get them. */
final class NodeLabels {
    private static final String NAME = "[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?";
    private static final String WORD = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    private static final Pattern KEY = Pattern.compile("(" + WORD + "(\\." + WORD + ")*/)?" + NAME);
    private static final Pattern VALUE = Pattern.compile("(" + NAME + ")?");
    private static final Pattern RESERVED = Pattern.compile("(.*\\.)?(kubernetes|k8s)\\.io/.*");
    private static final Pattern GRANTED =
            Pattern.compile("(.*\\.)?(node|kubelet)\\.kubernetes\\.io/.*|topology\\.kubernetes\\.io/(zone|region)");

    private NodeLabels() {}

    /** All of them, one a line. */
    static String file(Map<String, String> labels) {
        return new TreeMap<>(labels)
                .entrySet().stream()
                        .map(label -> label.getKey() + "=" + label.getValue() + "\n")
                        .collect(Collectors.joining());
    }

    /** Only those that a kubelet may give its node: with any other, it does not start. */
    static String forKubelet(Map<String, String> labels) {
        return new TreeMap<>(labels)
                .entrySet().stream()
                        .filter(label -> isAllowed(label.getKey())
                                && VALUE.matcher(label.getValue()).matches())
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(Collectors.joining(","));
    }

    private static boolean isAllowed(String key) {
        return KEY.matcher(key).matches()
                && (!RESERVED.matcher(key).matches() || GRANTED.matcher(key).matches());
    }
}
