// Package option names every tmux pane option that tmux-bridge uses. They end with the pane.
// Only Label and @bridge-prompt-end are documented for users.
package option

// The options that the Go code uses.
const (
	Label      = "@name"
	OwnLabel   = "@bridge-label" // the same as Label, where `name` set that on the pane itself
	LockOwner  = "@bridge-lock"
	LockExpiry = "@bridge-lock-until"
	ReadMark   = "@bridge-read-" // followed by a reader's name: what it was last shown
	Position   = "@bridge-seen-" // followed by a reader's name: where its last read ended
	InputHook  = "@bridge-step"  // holds commands that run where tmux fires no hooks
)

// ForScripts is what require("internal.options") returns.
var ForScripts = map[string]any{
	"label":       Label,
	"own_label":   OwnLabel,
	"delivery":    "@bridge-delivery",    // the message that is being delivered, and recent outcomes
	"chain":       "@bridge-chain",       // how many messages between agents led to the last one
	"asking":      "@bridge-asking",      // the panes whose answers this one waits for
	"answers":     "@bridge-answers",     // the dialogs for which a key has been pressed
	"session":     "@bridge-session",     // the MCP session that the pane was last found to show
	"exec":        "@bridge-exec",        // the folder of the latest exec
	"prompt":      "@bridge-prompt",      // the last prompt at which a command ran
	"prompt_end":  "@bridge-prompt-end",  // how the shell's PS1 ends
	"prompt2_end": "@bridge-prompt2-end", // how its PS2 ends
	"member":      "@bridge-member",      // which team member runs in the pane
	"starting":    "@bridge-starting",    // until start-up is over, the id of the first message
}
