package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func (a *agent) nextTurn() {
	if a.working = len(a.queue) > 0; !a.working {
		return
	}
	message := a.queue[0]
	a.queue = a.queue[1:]
	a.show("> ", message)
	verb, arg := directive(message)
	if verb == "block" {
		a.show("! ", "Blocked: "+arg)
		a.nextTurn()
		return
	}
	a.turns, a.unanswered = a.turns+1, []string{message}
	a.write(a.conversation, record{Type: "user", Text: message})
	if verb == "" && len(a.answers) > 0 {
		if verb, arg = directive(a.answers[0]); verb == "" {
			verb, arg = "say", a.answers[0]
		}
		a.answers = a.answers[1:]
	}
	delay := a.think
	if verb == "slow" {
		delay += time.Duration(number(arg) * float64(time.Second))
	}
	a.timer, a.onTimer = time.After(delay), func() { a.respond(verb, arg) }
}

func directive(message string) (verb, arg string) {
	const prefix = "mock:"
	at := strings.LastIndex(message, prefix)
	if at < 0 {
		return "", ""
	}
	line, _, _ := strings.Cut(message[at+len(prefix):], "\n")
	verb, arg, _ = strings.Cut(line, " ")
	return verb, strings.TrimSpace(arg)
}

func number(arg string) float64 {
	word, _, _ := strings.Cut(arg, " ")
	if n, err := strconv.ParseFloat(word, 64); err == nil {
		return n
	}
	return 5
}

func (a *agent) respond(verb, arg string) {
	a.unanswered = nil
	unescaped := strings.ReplaceAll(arg, `\n`, "\n")
	switch verb {
	case "say":
		a.endTurn("done", unescaped)
	case "long":
		var text strings.Builder
		for i := range int(number(arg)) {
			fmt.Fprintf(&text, "- line %04d of the long answer\n", i+1)
		}
		a.endTurn("done", text.String())
	case "run":
		a.askToRun(arg)
	case "script":
		a.askToRun(unescaped)
	case "edit":
		if !filepath.IsAbs(arg) {
			arg = a.cwd + "/" + arg // not cleaned, so that approval rules see any ".."
		}
		a.ask(record{Kind: "edit", Path: arg, Tool: "write", Arguments: map[string]any{"path": arg}})
	case "error":
		a.endTurn("error", "API error "+arg+": mock failure")
	default:
		a.acknowledge()
	}
}

func (a *agent) acknowledge() { a.endTurn("done", fmt.Sprint("ACK ", a.turns)) }

func (a *agent) askToRun(command string) {
	a.ask(record{Kind: "command", Command: command, Tool: "shell", Arguments: map[string]any{"command": command}})
}

func (a *agent) ask(call record) {
	a.calls++
	call.Type, call.ID, call.Cwd = "call", strconv.Itoa(a.calls), a.cwd
	a.write(a.conversation, call)
	if a.allowAll {
		a.perform(call)
	} else {
		a.dialog = &call
	}
}

func (a *agent) perform(call record) {
	if call.Kind == "edit" {
		result := "wrote " + call.Path
		_ = os.MkdirAll(filepath.Dir(call.Path), 0o755) // WriteFile reports a failure
		if err := os.WriteFile(call.Path, []byte("hello from the mock\n"), 0o644); err != nil {
			result = err.Error()
		}
		a.finishCall(result)
		return
	}
	a.show("$ ", call.Command)
	ctx, stop := context.WithCancel(context.Background())
	output := make(chan string, 1)
	a.output, a.stop = output, stop
	go func() {
		text, err := exec.CommandContext(ctx, "sh", "-c", call.Command).CombinedOutput()
		if err != nil {
			text = append(text, err.Error()...)
		}
		output <- string(text)
	}()
}

func (a *agent) finishCall(result string) {
	a.write(a.conversation, record{Type: "result", ID: strconv.Itoa(a.calls), Text: result})
	a.show("  ", result)
	a.acknowledge()
}

func (a *agent) endTurn(status, text string) {
	if a.stop != nil {
		a.stop()
	}
	a.timer, a.output, a.stop, a.dialog = nil, nil, nil, nil
	a.write(a.conversation, record{Type: status, Text: text})
	if status == "interrupted" {
		text = "Interrupted."
	}
	a.show("● ", text)
	a.nextTurn()
}
