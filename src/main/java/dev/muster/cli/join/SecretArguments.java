package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.model.Credentials;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replies show a credential program's arguments, and many such programs take a secret as one. Its variables are write-only. */
final class SecretArguments {
    private static final Pattern OPTION =
            Pattern.compile("(?is)(--?[a-z0-9-]*(?:secret|password|passphrase|token|api-?key|key-data))(?:=(.+))?");

    private SecretArguments() {}

    /** Gives the arguments with a reference in place of each secret, and adds those to the variables. */
    static List<String> moveTo(Map<String, Document> variables, List<String> arguments) {
        var shown = new ArrayList<>(arguments);
        for (int i = 0; i < arguments.size(); i++) {
            Matcher option = OPTION.matcher(arguments.get(i));
            if (!option.matches()) continue;
            if (option.group(2) != null) shown.set(i, option.group(1) + "=" + reference(variables, i, option.group(2)));
            else if (i + 1 < arguments.size() && !arguments.get(i + 1).startsWith("--"))
                shown.set(i + 1, reference(variables, i + 1, arguments.get(i + 1)));
        }
        return shown;
    }

    private static String reference(Map<String, Document> variables, int position, String secret) {
        String name = Credentials.Exec.SECRET_ARGUMENT + position;
        variables.put(name, Document.of(secret));
        return "$(" + name + ")";
    }
}
