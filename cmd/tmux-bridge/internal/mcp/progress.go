package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/engine"
)

// A progress tells a client that asked for it, each second, what its call is waiting
// for, and passes on what the command writes to stderr.
type progress struct {
	sync.Mutex
	notify func(message string) // nil if nobody listens
	waits  []*cli.Wait          // oldest first
}

func reportProgress(ctx context.Context, request *sdk.CallToolRequest) *progress {
	p, token, count := &progress{}, request.Params.GetProgressToken(), 0.0
	if token == nil {
		return p
	}
	p.notify = func(message string) {
		count++
		_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token, Progress: count, Message: fmt.Sprintf("%.500s", engine.Printable(message)),
		})
	}
	time.AfterFunc(time.Second, p.tick)
	return p
}

func (p *progress) tick() {
	p.Lock()
	defer p.Unlock()
	if p.notify == nil {
		return
	}
	if len(p.waits) > 0 {
		p.notify(p.waits[0].String())
	}
	time.AfterFunc(time.Second, p.tick)
}

func (p *progress) begin(what string) (done func()) {
	p.Lock()
	defer p.Unlock()
	wait := &cli.Wait{What: what, Since: time.Now()}
	p.waits = append(p.waits, wait)
	return func() {
		p.Lock()
		defer p.Unlock()
		p.waits = slices.DeleteFunc(p.waits, func(other *cli.Wait) bool { return other == wait })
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
	p.notify = nil
}
