package dev.muster.agent;

import dev.muster.model.Assignment;
import dev.muster.model.Ref;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment of an instance, and {@code $(NAME)} in its commands. */
final class Variables {
    /** All that an instance gets from the agent's own environment, which may hold its token. */
    private static final Pattern INHERITED =
            Pattern.compile("PATH|HOME|USER|LOGNAME|LANG|LANGUAGE|LC_[A-Z]+|TZ|TMPDIR|JAVA_HOME");

    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^()$]+)\\)");

    private Variables() {}

    /** What a process has unless its own variables say otherwise. A container has its image's instead. */
    static Map<String, String> inherited(Map<String, String> agents) {
        var variables = new HashMap<String, String>();
        variables.put("PATH", "/usr/local/bin:/usr/bin:/bin");
        agents.forEach((name, value) -> {
            if (INHERITED.matcher(name).matches()) variables.put(name, value);
        });
        return variables;
    }

    /** Ports, places and identity win over the workload's variables, because Muster relies on them. */
    static Map<String, String> of(
            AgentOptions options, Assignment assignment, Map<String, Integer> ports, Map<String, String> places) {
        var variables = new HashMap<String, String>();
        assignment.run().env().forEach(variable -> variables.put(variable.name(), assignment.valueOf(variable)));
        variables.putAll(places);
        assignment
                .run()
                .ports()
                .forEach(port -> variables.put(port.variable(), String.valueOf(ports.get(port.name()))));
        Ref instance = assignment.berth().instance();
        variables.put("MUSTER_INSTANCE", instance.name());
        variables.put("MUSTER_INSTANCE_UID", instance.uid());
        variables.put("MUSTER_NAMESPACE", instance.namespace());
        variables.put("MUSTER_WORKLOAD", assignment.workload());
        variables.put("MUSTER_INDEX", Integer.toString(assignment.index()));
        variables.put("MUSTER_CLUSTER", options.cluster().name());
        variables.put("MUSTER_NODE", options.node());
        return variables;
    }

    /** As in Kubernetes: {@code $$} gives one {@code $}, an unknown name stays as it is, and values are not read again. */
    static List<String> expand(List<String> command, Map<String, String> variables) {
        return command.stream()
                .map(word -> REFERENCE
                        .matcher(word)
                        .replaceAll(match -> Matcher.quoteReplacement(
                                match.group(1) == null ? "$" : variables.getOrDefault(match.group(1), match.group()))))
                .toList();
    }
}
