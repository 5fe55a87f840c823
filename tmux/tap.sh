# A tap's side on the server's host. It takes further commands on stdin and cleans
# up when that closes, as it does however the caller ends. Output goes to stdout,
# and notices to stderr.
umask 077
folder=${TMPDIR:-/tmp}
folder=${folder%/}/tmux-bridge-$$-$token
mkdir "$folder" || exit
# Whoever waits to open a FIFO is let through before it goes.
trap 'cd "$folder" && exec 6<>out 7<>held; cd /; rm -rf "$folder"; echo closed >&2' EXIT
trap exit HUP INT TERM PIPE
cd "$folder" && mkfifo out held alive || exit
exec 3>&1 4>&2 5<>alive >/dev/null
{ read -r _ <held; [ -e done ] || echo left >&4; } 2>/dev/null 3>&- 5>&- &

from_pipe() {
	cat out >&3 2>/dev/null 4>&- 5>&- &
	exec 3>&-
}

# Writers may outlast the caller, and must neither block nor get SIGPIPE.
to_terminal() {
	(trap '' PIPE; exec <out; tee /dev/fd/3 >"$1"; cat >"$1") 2>/dev/null 4>&- 5>&- &
	exec 3>&-
}

printf '\nfolder %s\n' "$PWD" >&2
