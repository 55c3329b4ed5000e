# shellcheck shell=bash
# Completion of trc, for bash-completion. The candidates come from `trc --complete`.

# Readline replaces only what follows the last of COMP_WORDBREAKS, which is $2.
_trc_offer_words() {
    local typed=$1 kept=${1%"$2"} candidate
    for candidate in "${@:3}"; do
        candidate=${candidate%%$'\t'*}
        [[ $candidate == "$typed"* ]] && COMPREPLY+=("${candidate#"$kept"}")
    done
    [[ ${COMPREPLY[*]} != *: ]] || compopt -o nospace
}

# _command_offset counts in COMP_WORDS, where --level=3 is three words.
_trc_offer_program() {
    local before offset=0
    printf -v before %s "$@"
    while [[ $before ]] && ((offset < COMP_CWORD)); do
        before=${before#"${COMP_WORDS[offset++]}"}
    done
    _command_offset "$offset"
}

_trc() {
    # shellcheck disable=SC2034 # _init_completion sets all four
    local cur prev words cword answer
    _init_completion -n =: || return
    mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
    [[ $cur == -*=* ]] && cur=${cur#*=}
    case ${answer[0]-} in
    words) _trc_offer_words "$cur" "$2" "${answer[@]:1}" ;;
    program*) _trc_offer_program "${words[@]:0:${answer[0]#* }+1}" ;;
    *) _filedir && __ltrim_colon_completions "$cur" ;;
    esac
}

complete -F _trc trc
