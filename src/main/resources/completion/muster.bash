# shellcheck shell=bash
# Completion of muster for bash. In ~/.bashrc: source <(muster completion bash)
_muster() {
    local line=${COMP_LINE:0:COMP_POINT} words candidate
    # COMP_WORDS is split at "=" and ":" too, which would tear URLs and --option=value apart.
    # shellcheck disable=SC2162 # A backslash is meant to escape here.
    read -a words <<<"$line"
    [[ $line != *[^\\]' ' ]] || words+=('')
    words=("${words[@]/#\~\//$HOME/}")
    local typed=${words[${#words[@]} - 1]}
    COMPREPLY=()
    while IFS= read -r candidate; do
        if [[ $candidate == :files ]]; then
            compopt -o default
        else
            # Bash replaces only the end of the word that it gives as $2.
            COMPREPLY+=("${candidate#"${typed%"$2"}"}")
        fi
    done < <("${words[0]}" completion --complete -- "${words[@]:1}" 2>/dev/null </dev/null)
}
complete -F _muster muster
