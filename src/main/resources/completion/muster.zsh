# Completion of muster for zsh. In ~/.zshrc, after compinit: source <(muster completion zsh)
_muster() {
    local -a typed candidates
    typed=("${(@Q)words[1,CURRENT]}")
    typed=("${(@)typed/#\~\//$HOME/}")
    candidates=(${(f)"$("$typed[1]" completion --complete -- "${(@)typed[2,-1]}" 2>/dev/null </dev/null)"})
    if [[ $candidates[1] == :files ]]; then
        compset -P 1 '--*='
        _files
    else
        compadd -- $candidates
    fi
}
compdef _muster muster
