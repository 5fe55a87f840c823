package tmux

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzTargets checks that a label which may be set always finds its own pane and
// no other, and that Glob agrees with a regular expression.
func FuzzTargets(f *testing.F) {
	for _, seed := range []string{"gpt-4.1", "my agent", "2", "%2", "1.0", "main:0", "a*", "w?rk*r", "", "%", "1.", "+1"} {
		f.Add(seed, "worker")
	}
	f.Fuzz(func(t *testing.T, label, other string) {
		rows := []Pane{
			{ID: "%2", Session: "main", Window: 1, WindowName: label, active: true, windowActive: true},
			{ID: "%7", Session: "main", Window: 5, Label: label, active: true},
		}
		if CheckLabel(label) == nil {
			if found, err := pick(context.Background(), rows, label); err != nil || found.ID != "%7" {
				t.Fatalf("the label %q found %q: %v", label, found.ID, err)
			}
		}
		if found, err := pick(context.Background(), rows, "main-"+other+":1"); err == nil && !strings.Contains(other, ":") {
			t.Fatalf("a session that does not exist found %q", found.ID)
		}
		if utf8.ValidString(label) && len(label) < 200 {
			pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\\`, `\\`).Replace(regexp.QuoteMeta(label))
			if want := regexp.MustCompile(`(?s)\A` + pattern + `\z`).MatchString(other); Glob(label, other) != want {
				t.Fatalf("Glob(%q, %q) is not %v", label, other, want)
			}
		}
	})
}
