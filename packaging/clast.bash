# Completion for clast. The options come from the command's own help.
_clast() {
  local word=${COMP_WORDS[COMP_CWORD]} command=("$1") matches=
  case ${COMP_WORDS[1]} in
    run | reflect | devices | workarounds) ((COMP_CWORD > 1)) && command+=("${COMP_WORDS[1]}") ;;
  esac
  if [[ $word == -* ]]; then
    matches=$(compgen -W "$("${command[@]}" --help-roff 2>/dev/null |
      sed -n 's/\\-/-/g; s/^\.B \\&\(-M[A-Z]*\|-[A-Z]\|-[-a-z0-9]*=\?\).*/\1/p')" -- "$word")
  elif ((COMP_CWORD == 1)); then
    matches=$(compgen -W 'run reflect devices workarounds' -- "$word"; compgen -f -- "$word")
  fi
  COMPREPLY=()
  [[ $matches ]] && mapfile -t COMPREPLY <<<"$matches"
  [[ ${COMPREPLY[0]} == -*= ]] && compopt -o nospace 2>/dev/null
  return 0
}
complete -o default -o filenames -F _clast clast
