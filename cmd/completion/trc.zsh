#compdef trc
# Completion of trc. The candidates come from `trc --complete`.

local -a typed answer candidates unfinished
typed=("${(@Q)words[2,CURRENT-1]}" "$PREFIX")
answer=(${(f)"$(_call_program candidates $words[1] --complete ${(q)typed})"})

if [[ $answer[1] == program* ]]; then
    local -i before=$((${answer[1]#* } + 1))
    shift $before words
    ((CURRENT -= before))
    _normal -p $service
    return
fi

compset -P 1 '-*='
if [[ $answer[1] == words ]]; then
    candidates=(${${${answer[2,-1]}//:/\\:}/$'\t'/:})
    unfinished=(${(M)candidates:#*:})
    candidates=(${candidates:#*:})
    _describe 'trc argument' candidates -- unfinished -S ''
else
    _files
fi
