# Completion for clast. The options come from the command's own help.
_clast() {
  local word=${COMP_WORDS[COMP_CWORD]} command=("$1")
  case ${COMP_WORDS[1]} in
    run | reflect | devices) ((COMP_CWORD > 1)) && command+=("${COMP_WORDS[1]}") ;;
  esac
  COMPREPLY=()
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$("${command[@]}" --help-roff 2>/dev/null |
      sed -n 's/\\-/-/g; s/^\.B \\&\(-M[A-Z]*\|-[A-Z]\|-[-a-z0-9]*=\?\).*/\1/p')" -- "$word")
    [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace 2>/dev/null
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W 'run reflect devices' -- "$word"; compgen -f -- "$word")
  fi
  return 0
}
complete -o default -o filenames -F _clast clast
