#!/bin/sh
# Runs show.sh on a private tmux server, attaches this terminal to it, and prints a transcript at the
# end. DEMO_PACE is the length of each pause, in seconds.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d "${TMPDIR:-/tmp}/demo.XXXXXX")

private() {
  env -i PATH="$PATH" HOME="$scratch" SHELL=/bin/sh TERM="${TERM:-xterm}" \
    TERMINFO="${TERMINFO:-$HOME/.terminfo}" tmux -u -f /dev/null -S "$scratch/socket" "$@"
}

clean_up() {
  trap '' HUP INT TERM
  private kill-server 2>/dev/null || true
  wait
  # A program that just got SIGHUP may still be writing its last file.
  rm -rf "$scratch" 2>/dev/null || { sleep 1 && rm -rf "$scratch"; }
}
trap clean_up EXIT
trap 'exit 130' HUP INT TERM

PATH=$root/bin:$PATH
cp -R "$root/examples" "$scratch/project"
cd "$scratch/project"

size='0 0'
if [ -t 0 ] && [ -t 1 ] && [ "${TERM:-dumb}" != dumb ]; then size=$(stty size); fi
# The client runs in the background, so that this script handles a signal at once.
exec 3<&0
if [ "${size% *}" -ge 24 ] && [ "${size#* }" -ge 80 ]; then
  private new-session -s demo sh demo/show.sh watched "${DEMO_PACE:-2}" <&3 >/dev/null \
    2>"$scratch/complaint" &
else
  [ "$size" = '0 0' ] || echo 'To watch the demo, make the terminal at least 80x24.'
  private new-session -d -s demo -x 120 -y 40 sh demo/show.sh unwatched 0 \; wait-for end \
    2>"$scratch/complaint" &
fi
wait $! || true

cat "$scratch/said" 2>/dev/null || { cat "$scratch/complaint" >&2; exit 1; }
exit "$(cat "$scratch/code" 2>/dev/null || echo 130)"
