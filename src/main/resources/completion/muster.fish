# Completion of muster for fish. In ~/.config/fish/config.fish: muster completion fish | source
function __muster_complete
    set -l before (commandline -opc | string replace -r '^~/' "$HOME/")
    set -l typed (commandline -ct)
    set -l candidates ($before[1] completion --complete -- $before[2..-1] "$typed" 2>/dev/null </dev/null)
    if test "$candidates[1]" = :files
        __fish_complete_path "$typed" | string replace -r '\t.*' ''
    else
        string join \n -- $candidates
    end
end
complete --command muster --no-files --arguments '(__muster_complete)'
