#!/bin/sh
# Narrates and runs the demo, in the first pane. Usage: show.sh watched|unwatched PACE
watched=$1
export DEMO_PACE="$2"
trap 'tmux kill-server' EXIT
trap 'exit' INT

say() {
  printf '\n\033[1;36m%s\033[0m\n' "$(echo "$1" | fold -sw "$(tmux display -p '#{pane_width}')")"
  printf '\n%s\n' "$1" >>~/said
  sleep "$DEMO_PACE"
}

# Shows a command line, and runs it. A failure ends the demo.
run() {
  printf '\033[32m$ %s\033[0m\n' "$1"
  printf '$ %s\n' "$1" >>~/said
  { sh -c "$1" 2>&1 || echo $? >~/code; } | tee -a ~/said
  [ ! -e ~/code ] || exit
  sleep "$DEMO_PACE"
}

# Set-up that the viewer does not see.
git init -q . && git add . && echo '-- a change to review' >>demo/team.lua
tmux set -g status off \; set -gw main-pane-width 55% \; set -gw pane-border-status top \; \
  set -gw pane-border-format ' #{@name}#{?#{==:#{pane_current_command},standin}, (stand-in),}#{?pane_index,, (Ctrl-C ends the demo)} ' \; \
  set -p @name narrator \; set-hook -g after-split-window 'select-layout main-vertical'

say '1. Three workers get one job. A rule answers their [y/N] prompts.'
run 'tmux-bridge run demo/workers.lua'

say '2. A team. Its agents are stand-ins: no model is behind them.'
run 'tmux-bridge up demo/team.lua'
for label in gemini codex claude; do # each pane is placed above the previous one
  tmux join-pane -d -s "$(tmux-bridge resolve $label)" -t "$TMUX_PANE" \; select-layout main-vertical
done

say '3. One question for all of them.'
run "tmux-bridge broadcast --all --ask 'What is your job?'"

say '4. Two ask to run a command. Rules allow one, and deny the other.'
run 'tmux-bridge run demo/approval.lua'

say '5. A review loop, until the reviewer agrees.'
run "tmux-bridge run review.lua 'a --verbose flag'"

if [ "$watched" = watched ]; then
  printf '\nPress Enter to end the demo. '
  read -r _
fi
run 'tmux-bridge down demo/team.lua'
echo 0 >~/code
