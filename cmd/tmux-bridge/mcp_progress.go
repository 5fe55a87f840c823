package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tmux-bridge/engine"
)

// A progress tells a client that asked for it, each second, what its call is waiting
// for, and passes on the command's notes as they come.
type progress struct {
	sync.Mutex
	notify func(message string) // nil if nobody listens
	waits  []*pending           // oldest first
	timer  *time.Timer
}

func reportProgress(ctx context.Context, request *mcp.CallToolRequest) *progress {
	p, token, count := &progress{}, request.Params.GetProgressToken(), 0.0
	if token == nil {
		return p
	}
	p.Lock()
	defer p.Unlock()
	p.notify = func(message string) {
		count++
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
			ProgressToken: token, Progress: count, Message: fmt.Sprintf("%.500s", engine.Printable(message)),
		})
	}
	p.timer = time.AfterFunc(time.Second, p.tick)
	return p
}

func (p *progress) tick() {
	p.Lock()
	defer p.Unlock()
	if p.notify == nil {
		return
	}
	if len(p.waits) > 0 {
		p.notify(fmt.Sprintf("waiting %s for %s", time.Since(p.waits[0].since).Round(time.Second), p.waits[0].what))
	}
	p.timer.Reset(time.Second)
}

func (p *progress) begin(what string) (done func()) {
	p.Lock()
	defer p.Unlock()
	wait := &pending{what: what, since: time.Now()}
	p.waits = append(p.waits, wait)
	return func() {
		p.Lock()
		defer p.Unlock()
		p.waits = slices.DeleteFunc(p.waits, func(other *pending) bool { return other == wait })
	}
}

func (p *progress) Write(note []byte) (int, error) {
	p.Lock()
	defer p.Unlock()
	if text := strings.TrimSpace(string(note)); text != "" && p.notify != nil {
		p.notify(text)
	}
	return len(note), nil
}

func (p *progress) stop() {
	p.Lock()
	defer p.Unlock()
	if p.notify = nil; p.timer != nil {
		p.timer.Stop()
	}
}
