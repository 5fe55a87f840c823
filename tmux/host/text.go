package host

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

// Token returns a random word that no text contains by chance.
func Token() string { return strconv.FormatUint(rand.Uint64()|1<<63, 36) }

// Quote makes text one word for sh.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// ReadUntil returns what a pipe gives before the text end or, after an error, all that it gave.
// It gives up after maxSilence without data, unless that is 0.
func ReadUntil(pipe *os.File, end string, maxSilence time.Duration) (string, error) {
	var data bytes.Buffer
	for {
		searched := max(data.Len()-len(end), 0)
		data.Grow(8 << 10)
		space := data.AvailableBuffer()
		_ = pipe.SetReadDeadline(deadline(maxSilence))
		n, err := pipe.Read(space[:cap(space)])
		data.Write(space[:n])
		if at := bytes.Index(data.Bytes()[searched:], []byte(end)); at >= 0 {
			return string(data.Bytes()[:searched+at]), nil
		} else if err != nil {
			return data.String(), err
		}
	}
}

func deadline(limit time.Duration) (never time.Time) {
	if limit == 0 {
		return never
	}
	return time.Now().Add(limit)
}
