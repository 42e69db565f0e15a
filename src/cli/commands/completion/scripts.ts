/** Each script hands the words so far to `supervise complete-words`, and completes file names if that offers nothing. */
const SCRIPTS: Record<string, string> = {
  bash: `_supervise() {
  local word
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <(supervise complete-words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _supervise supervise`,

  zsh: `#compdef supervise
_supervise() {
  local -a offers
  local word meaning
  supervise complete-words -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null | while IFS=$'\\t' read -r word meaning; do
    offers+=("\${word//:/\\\\:}\${meaning:+:$meaning}")
  done
  if (( $#offers )); then _describe supervise offers; else _files; fi
}
if [[ $funcstack[1] == _supervise ]]; then _supervise "$@"; else compdef _supervise supervise; fi`,

  fish: `function __supervise_complete
    set -l current (commandline -ct)
    set -l words (commandline -opc)
    set -l offers (supervise complete-words -- $words[2..] "$current" 2>/dev/null)
    if set -q offers[1]
        printf '%s\\n' $offers
    else
        __fish_complete_path "$current"
    end
end
complete -c supervise -f -a '(__supervise_complete)'`,
};

export function printCompletionScript(shell: string): void {
  console.log(SCRIPTS[shell]);
}
