#!/usr/bin/env bash
# Start the mock model and a tmux server in a loopback-only network namespace, with every agent CLI
# set up to use the mock. Usage: up.sh SOCKET   (see ../README.md)
set -euo pipefail
die() { echo "up.sh: $*" >&2; exit 1; }
[ $# = 1 ] || die "usage: up.sh SOCKET"
socket=$(realpath -m "$1")
here=$(dirname "$(realpath "$0")")
state=$socket.rig

if [ -z "${RIG_INSIDE:-}" ]; then
  [ ! -e "$socket" ] || die "$socket exists; run down.sh first"
  [ ! -e "$state" ] || [ -e "$state/stopped" ] || die "$state exists and is not a stopped rig"
  tmux=$(command -v "${RIG_TMUX:-tmux}") || die "tmux not found"
  rm -rf "$state"
  mkdir -p "$state"/{home,tmp,bin,demo}
  for cli in claude codex gemini opencode; do
    program=$(PATH=${RIG_BIN:-$PATH} command -v "$cli") || die "$cli not found; set RIG_BIN"
    ln -s "$(realpath -s "$program")" "$state/bin/$cli"
  done
  ln -s "$(realpath "$tmux")" "$state/bin/tmux"
  ln -s "$(node -p process.execPath)" "$state/bin/node"
  ln -s "$(python3 -c 'import sys; print(sys.executable)')" "$state/bin/python3"
  flags=(--net)
  [ "$(id -u)" = 0 ] || flags+=(--map-root-user)
  exec unshare "${flags[@]}" env -i RIG_INSIDE=1 RIG_TRUST="${RIG_TRUST:-1}" \
    RIG_TERMINAL="${RIG_TERMINAL:-dark}" RIG_SETUP="${RIG_SETUP:-}" \
    HOME="$state/home" TMPDIR="$state/tmp" SHELL=/bin/bash LANG=C.UTF-8 TERM=xterm-256color \
    PATH="$state/bin:/usr/bin:/bin:/usr/sbin:/sbin" bash "$here/up.sh" "$socket"
fi

[ "$(ip -o link | grep -vc ': lo:')" = 0 ] || die "not in a loopback-only namespace"
ip link set lo up
cd "$state/demo"
port=8099
url=http://127.0.0.1:$port
key=made-up-key-for-the-mock
setsid python3 "$here/mock.py" $port "$state/requests.jsonl" >"$state/mock.err" 2>&1 </dev/null &
echo "$! $(readlink /proc/self/ns/net)" >"$state/mock.pid"
for _ in $(seq 100); do [ -e "$state/requests.jsonl" ] && break; sleep 0.1; done
[ -e "$state/requests.jsonl" ] || die "the mock did not start; see $state/mock.err"

trusted() { [ "$RIG_TRUST" = 1 ]; }

# Codex
export MOCK_API_KEY=$key
mkdir -p ~/.codex
cat >~/.codex/config.toml <<EOF
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false
[model_providers.mock]
name = "mock"
base_url = "$url/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
[analytics]
enabled = false
[feedback]
enabled = false
[features]
daemon_updates = false
EOF
if trusted; then printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" >>~/.codex/config.toml; fi

# Claude Code
export ANTHROPIC_BASE_URL=$url ANTHROPIC_API_KEY=$key CLAUDE_CODE_TMPDIR=$TMPDIR \
  DISABLE_AUTOUPDATER=1 DISABLE_TELEMETRY=1 DISABLE_ERROR_REPORTING=1 \
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1
mkdir -p ~/.claude
cat >~/.claude.json <<EOF
{"hasCompletedOnboarding": true, "theme": "dark", "hasSeenAutoDefaultNudge": true,
 "customApiKeyResponses": {"approved": ["${key: -20}"], "rejected": []},
 "projects": {"$PWD": {"hasTrustDialogAccepted": $(trusted && echo true || echo false)}}}
EOF
cat >~/.claude/settings.json <<EOF
{"permissions": {"defaultMode": "default"}}
EOF

# Gemini CLI
export GOOGLE_GEMINI_BASE_URL=$url GEMINI_API_KEY=$key
mkdir -p ~/.gemini
cat >~/.gemini/settings.json <<EOF
{"security": {"auth": {"selectedType": "gemini-api-key"}},
 "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
 "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false}}
EOF
if trusted; then echo "{\"$PWD\": \"TRUST_FOLDER\"}" >~/.gemini/trustedFolders.json; fi

# OpenCode
export OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 \
  OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 npm_config_offline=true
mkdir -p ~/.config/opencode
cat >~/.config/opencode/opencode.json <<EOF
{"autoupdate": false, "share": "disabled", "model": "mock/mock", "enabled_providers": ["mock"],
 "permission": {"bash": "ask", "edit": "ask"},
 "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "name": "Mock",
   "options": {"baseURL": "$url/v1", "apiKey": "$key"}, "models": {"mock": {"name": "mock"}}}}}
EOF

# Merges a JSON object into a settings file, for RIG_SETUP.
merge() {
  python3 - "$@" <<'EOF'
import json, os, sys
def merged(old, new):
    both = isinstance(old, dict) and isinstance(new, dict)
    return {**old, **{key: merged(old.get(key), value) for key, value in new.items()}} if both else new
old = json.load(open(sys.argv[1])) if os.path.exists(sys.argv[1]) else {}
json.dump(merged(old, json.loads(sys.argv[2])), open(sys.argv[1], "w"))
EOF
}
[ "$RIG_TERMINAL" = none ] || export COLORTERM=truecolor
eval "$RIG_SETUP"

# Codex runs commands in a login shell, where /etc/profile would put another tmux first.
echo "PATH=${PATH@Q}" >~/.bash_profile
# New panes would inherit the calling client's PATH and folder, so pin both.
shell="cd ${PWD@Q} && exec env PATH=${PATH@Q} PS1='\$ ' bash --norc --noprofile"
tmux -u -S "$socket" -f /dev/null new-session -d -s rig -x 120 -y 40 "$shell" \; \
  set -g default-command "$shell" \; set -g status off

[ "$RIG_TERMINAL" != none ] || exit 0
setsid python3 "$here/terminal.py" "$socket" "$RIG_TERMINAL" 120x40 </dev/null >/dev/null 2>&1 &
# tmux asks for the colours as the terminal attaches, and passes them on to programs that start later.
for _ in $(seq 100); do [ -z "$(tmux -S "$socket" list-clients)" ] || exec sleep 0.3; sleep 0.1; done
die "the terminal did not attach"
