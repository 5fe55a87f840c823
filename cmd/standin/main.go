// Standin imitates an agent CLI for the tests and the demo. No model is behind it:
// the last directive in a message picks the answer.
//
//	mock:say TEXT     answer TEXT (the two characters \n become a newline)
//	mock:slow N       work for N seconds, then answer
//	mock:long N       answer with N numbered lines
//	mock:run COMMAND  ask to run COMMAND, and really run it once allowed
//	mock:script TEXT  the same, and \n becomes a newline
//	mock:edit FILE    ask to write FILE
//	mock:error CODE   end the turn with an error
//	mock:block REASON refuse the message, as a hook would
//	anything else     give the next --answer, or else "ACK <turn number>"
//
// Enter or Tab submits, or queues during a turn. Esc interrupts. Ctrl-U clears the
// input box. Ctrl-D or /exit quits. It stores its conversation in ~/.standin/PID.jsonl.
package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"
)

type options struct {
	startDelay, ignoreEnter, think time.Duration
	trust, giveBack                bool
	answers                        []string
	record                         string
}

func main() {
	var o options
	pflag.DurationVar(&o.startDelay, "start-delay", 0, "ignore all input for this long after starting")
	pflag.BoolVar(&o.trust, "trust", false, "start with a trust dialog")
	pflag.BoolVar(&o.giveBack, "give-back", false, "on Esc, put unanswered messages back in the input box")
	pflag.DurationVar(&o.ignoreEnter, "ignore-enter", 0, "ignore Enter and Tab for this long after a paste")
	pflag.DurationVar(&o.think, "think", 0, "work for this long on every message")
	pflag.StringArrayVar(&o.answers, "answer", nil, "the answer or directive for the next message that has no directive (repeatable)")
	pflag.StringVar(&o.record, "record", "", "append each submitted message to this `file` as a JSON line")
	pflag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "standin:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	a := &agent{options: o, starting: true, submitted: io.Discard, timer: time.After(o.startDelay)}
	a.onTimer = a.finishStarting
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	if a.cwd, err = os.Getwd(); err != nil {
		return err
	}
	folder := filepath.Join(home, ".standin")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if a.conversation, err = os.Create(filepath.Join(folder, fmt.Sprint(os.Getpid(), ".jsonl"))); err != nil {
		return err
	}
	if o.record != "" {
		if a.submitted, err = os.OpenFile(o.record, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err != nil {
			return err
		}
	}

	saved, err := term.MakeRaw(0)
	if err != nil {
		return fmt.Errorf("needs a terminal: %w", err)
	}
	defer func() { _ = term.Restore(0, saved) }()
	fmt.Print(enterScreen)
	defer fmt.Print(leaveScreen)
	return a.loop()
}

func (a *agent) loop() error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGTERM)
	inputs := make(chan input, 256)
	go readInputs(os.Stdin, inputs)

	shown := ""
	for !a.quit && a.err == nil {
		width, height, err := term.GetSize(1)
		if err != nil {
			return err
		}
		if len(inputs) == 0 {
			if frame := a.frame(width, height); frame != shown {
				fmt.Print(frame)
				shown = frame
			}
		}
		select {
		case in, open := <-inputs:
			if !open {
				return nil
			}
			a.handle(in)
		case <-a.timer:
			a.onTimer()
		case output := <-a.output:
			a.finishCall(output)
		case s := <-signals:
			a.quit, shown = s == syscall.SIGTERM, ""
		}
	}
	return a.err
}
