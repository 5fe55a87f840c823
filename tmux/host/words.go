package host

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// Token returns a word that no text holds by chance.
func Token() string { return strconv.FormatUint(rand.Uint64()|1<<63, 36) }

// Quote makes text one word for sh.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
