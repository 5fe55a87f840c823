# The part of a tap that runs on the server's host. It takes further commands on stdin and cleans
# up when that closes, which happens however the caller ends. Notices go to stderr.
umask 077
folder=${TMPDIR:-/tmp}
folder=${folder%/}/tmux-bridge-$$-$token
mkdir "$folder" || exit
# Opening the FIFOs releases anyone who is waiting on them, before they are removed.
trap 'cd "$folder" && exec 6<>out 7<>held; cd /; rm -rf "$folder"; echo closed >&2' EXIT
trap exit HUP INT TERM PIPE
cd "$folder" && mkfifo out held alive && : >output || exit
exec 4>&2 5<>alive >/dev/null
{
	exec <held
	echo started >&4
	read -r _
	if [ -e done ]; then echo finished; else echo left; fi >&4
} 2>/dev/null 5>&- &

from_pipe() {
	{ read -r _ <out; echo ended >&4; } 2>/dev/null 5>&- &
}

# Writers may outlive the caller, and must neither block nor get SIGPIPE.
to_terminal() {
	(eval "$limit"; exec <out; tee -a output >"$1"; cat >"$1") 2>/dev/null 4>&- 5>&- &
}

printf '\nfolder %s\n' "$PWD" >&2
