package dev.muster.cli.join;

/** The files that a join reads, and what errors about each advise. */
enum FileKind {
    KUBECONFIG(
            "kubeconfig",
            "--kubeconfig",
            "`kubectl config view --raw --minify --flatten` prints a kubeconfig that Muster can read.",
            "Correct the file, or name another context with --context.",
            "A relative path starts at the kubeconfig's folder. `kubectl config view --raw --flatten` embeds the files."),
    CLOUDS(
            "clouds.yaml",
            "--clouds",
            "Correct the file, or download a clouds.yaml from the cloud's dashboard.",
            "Correct the file, or name another cloud with --cloud.",
            "A relative path starts at the folder of clouds.yaml.");

    final String noun;
    final String option;
    final String ifBroken;
    final String ifWrong;
    final String ifPathFails;

    FileKind(String noun, String option, String ifBroken, String ifWrong, String ifPathFails) {
        this.noun = noun;
        this.option = option;
        this.ifBroken = ifBroken;
        this.ifWrong = ifWrong;
        this.ifPathFails = ifPathFails;
    }
}
