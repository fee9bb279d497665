# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# Bash completion for ibv_health. Commands, options and formats come from --help.

# _ibv_health_devices SYSROOT [ports]: lists directories only, as a read may hang.
_ibv_health_devices() {
	local class=$1/sys/class/infiniband path

	for path in "$class"/* ${2:+"$class"/*/ports/*}; do
		[[ -e $path ]] || continue
		path=${path#"$class"/}
		echo "${path/\/ports\//\/}"
	done
}

# _ibv_health_offer PREFIX: replies with the matching lines of its input. Names
# may come from a stranger's snapshot, and compgen -W would expand them.
_ibv_health_offer() {
	local word

	while read -r word; do
		[[ $word != "$1"* ]] || printf -v "COMPREPLY[${#COMPREPLY[@]}]" %q "$word"
	done
}

_ibv_health_paths() {
	compopt -o filenames 2>/dev/null
	mapfile -t COMPREPLY < <(compgen "$1" -- "$2")
}

_ibv_health() {
	local tool=${1/#\~\//$HOME/} current=${COMP_WORDS[COMP_CWORD]} previous=''
	local help commands value='' sysroot='' word i

	COMPREPLY=()
	help=$("$tool" --help 2>/dev/null) || return
	commands=$(sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$help")
	if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} == help ]]; then
		((COMP_CWORD > 2)) || _ibv_health_offer "$current" <<<"$commands"
		return
	elif ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands"; then
		help=$("$tool" "${COMP_WORDS[1]}" --help 2>&1)
	fi

	# Bash splits --option=value into three words.
	[[ $current != = ]] || current=
	for ((i = 1; i < COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		[[ $word != = ]] || continue
		[[ $previous != --sysroot ]] || sysroot=${word/#\~\//$HOME/}
		previous=$word
	done
	if [[ $previous =~ ^--[a-z_-]+$ ]]; then
		value=$(sed -n "s/^  $previous \([^ ]\+\) .*/\1/p" <<<"$help")
	fi
	if [[ -z $value && $current == -* ]]; then
		_ibv_health_offer "$current" < <(
			sed -n 's/^  \(-., \)\?\(--[a-z_-]\+\).*/\2/p' <<<"$help"
			echo --help
		)
		return
	fi

	case $value in
	DIR) _ibv_health_paths -d "$current" ;;
	FILE*) _ibv_health_paths -f "$current" ;;
	GLOB) _ibv_health_offer "$current" < <(_ibv_health_devices "$sysroot") ;;
	FORMAT) _ibv_health_offer "$current" < <(sed -n 's/^Formats: //p' <<<"$help" | tr , '\n') ;;
	?*) _ibv_health_offer "$current" < <(tr '|' '\n' <<<"$value" | grep '^[a-z]') ;;
	*)
		case ${help%%$'\n'*} in
		*DIR*) _ibv_health_paths -d "$current" ;;
		*/PORT*) _ibv_health_offer "$current" < <(_ibv_health_devices "$sysroot" ports) ;;
		*DEV*) _ibv_health_offer "$current" < <(_ibv_health_devices "$sysroot") ;;
		esac
		((COMP_CWORD > 1)) || _ibv_health_offer "$current" <<<"$commands"$'\n'help
		;;
	esac
}

complete -F _ibv_health ibv_health
