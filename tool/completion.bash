# shellcheck shell=bash
# Completes everprof's commands, options and choices. It takes them from --help.

_everprof() {
  local program=$1 word=$2 previous=$3 help choices i
  COMPREPLY=()
  # With no reply, bash completes a file's name.
  for ((i = 2; i < COMP_CWORD; ++i)); do
    if [[ ${COMP_WORDS[i]} == -- ]]; then
      if declare -F _command_offset >/dev/null; then _command_offset $((i + 1)); fi
      return
    fi
  done

  # Bash makes three words of --option=value.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word != = ]] || word=
  program=${program/#\~\//$HOME/}

  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | sed -n '/^example/q; s/^  \([a-z-]*\) .*/\1/p')
    choices+=' --help --version'
  else
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed '/^Examples/q')
    if [[ $word == -* ]]; then
      choices="--help $(grep -Eo -- '--[a-z][a-z-]+' <<<"$help" | sort -u)"
    elif [[ $previous == --diff ]]; then
      choices=$(git for-each-ref --format='%(refname:short)' 2>/dev/null)
    elif [[ $previous == --* && $help =~ "$previous="([a-z]+(\|[a-z]+)+) ]]; then
      choices=${BASH_REMATCH[1]//|/ }
    fi
  fi

  # compgen would run any $(...) in the name of a branch.
  local choice all
  read -rd '' -a all <<<"$choices"
  for choice in "${all[@]}"; do
    [[ $choice != "$word"* ]] || COMPREPLY+=("$(printf %q "$choice")")
  done
}

complete -o default -F _everprof everprof
