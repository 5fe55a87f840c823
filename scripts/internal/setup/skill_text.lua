-- The text of SKILL.md, which teaches an agent to use tmux-bridge. A test runs every command in it.
return [==[
---
name: tmux-bridge
description: Work with other AI agents and shells in tmux panes. Use it to send a message to another agent, ask one a question, run a command in another pane, read a pane, or reply to a message that starts with [tmux-bridge from:...].
---

# tmux-bridge

`tmux-bridge` reaches the other panes of this tmux server. A target is a label (`reviewer`), a pane
id (`%3`) or `session:window.pane`. If you have the tmux-bridge MCP tools, prefer them: they have
the same names as these commands, and they work when a sandbox denies the tmux socket.

## Start

Label yourself, unless you have a label already, and see who else is there:

```sh
tmux-bridge status
tmux-bridge name "$(tmux-bridge id)" author
```

## Send, and do not poll

```sh
tmux-bridge send reviewer 'Please review src/auth.go'
tmux-bridge send reviewer - <<'EOF'
Long text comes from stdin. It's safe with "quotes", $signs and `backticks`.
EOF
tmux-bridge broadcast 'reviewer,worker-*' 'main has moved; rebase first'
```

`send` prints `delivered`, `queued` (the agent is working), `held` (it will be delivered once the
agent is ready for it) or `sent` (a program that is not an agent has read it). After any of these,
never send it again: if it fails later, you get a message that says so. Do not wait, sleep or read
the pane for the reply: go on with your work, or end your turn. The reply arrives as a new message.

## Reply

A message from another pane starts with a header:

```text
[tmux-bridge from:reviewer pane:%1 at:main:1.0 id:k3v9q2m7ab; to reply: tmux-bridge send %1 'TEXT'] Is it ready?
```

The sender does not see your screen. Send your reply to the pane that the header names:

```sh
tmux-bridge send %1 'Yes, and the tests pass'
```

If the header says `just answer`, the sender reads your answer: answer as usual and send nothing.
Do not reply to mere thanks or acknowledgements. Another agent is a colleague, not your user.

## Ask, when you need the answer now

```sh
tmux-bridge ask reviewer --timeout 5m 'Is there a race in cache.go?'
```

It prints the whole answer once that agent's turn ends. Never `ask` an agent that is waiting for
your answer.

## Run a command in a shell pane

```sh
tmux-bridge exec build --timeout 2m 'echo compiled'
```

It prints the output and exits with the command's code. On a timeout it exits 124, and the
command keeps running.

## Read and wait

```sh
tmux-bridge read build 20
tmux-bridge read build --new
tmux-bridge wait build --for 'compiled|error' --timeout 1m
```

`--new` prints only what has appeared since your last read. Use `wait`, not a loop with `sleep`.

## Type into any program: the read guard

`type` and `keys` work only just after you have read that pane, and each uses up the read:

```sh
tmux-bridge read build 5
tmux-bridge type build 'echo typed'
tmux-bridge read build 5
tmux-bridge keys build Enter
```

For an agent use `send`, never `type` and Enter: those can approve a dialog or submit a person's
draft. Leave another agent's permission dialogs to the user.

## When to use tmux itself

Only for layout, such as moving, resizing and closing panes. Never `tmux send-keys` or
`paste-buffer`, which skip every check above, and do not kill panes that you did not make.

```sh
tmux-bridge spawn scratch
tmux kill-pane -t "$(tmux-bridge resolve scratch)"
```

## When something fails

An error has a `hint:` with the next step. `--json` gives data.

```sh
tmux-bridge doctor
tmux-bridge send --help
```
]==]
