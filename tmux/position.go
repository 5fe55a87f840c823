package tmux

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// A Position is how far someone has followed a pane's output: a line, the text around
// it by which to find it again, and what was consumed from there on. The zero Position
// is the top of the screen at the first capture.
type Position struct {
	instance string
	place
	around     []digest // the lines before it (Above of them), then the finished lines from it on
	seen       []digest // what was consumed of each line from it on
	mainScreen []digest // the same for the screen that a full-screen program hides
	scrolled   int      // the rows that scrolled before the last capture
	extraRows  int      // more rows to capture; see repeatSearchRows
}

type place struct {
	Width, Row int32 // Row counts from the oldest in history
	Above      int32 // how many lines before it are in around
	Run        run
	MainUnseen bool // the screen behind a full-screen program was never seen
	Alternate  bool
}

// anchorLines is how many lines identify a place in history.
const anchorLines = 24

// A digest is the length and hash of a line without its blanks, which tmux may add or drop where it
// wraps. The zero digest matches nothing. One without a hash matches any text of that length.
type digest struct{ Length, Hash uint32 }

func digestOf(text string) digest {
	d, _ := digestUpTo(text, math.MaxUint32)
	return d
}

// digestUpTo digests at most length non-blank bytes, and returns where in the text it stopped.
func digestUpTo(text string, length uint32) (d digest, end int) {
	const basis, prime = 2166136261, 16777619 // FNV-1a
	for d.Hash = basis; end < len(text) && d.Length < length; end++ {
		if c := text[end]; c != ' ' && c != '\t' {
			d = digest{d.Length + 1, (d.Hash ^ uint32(c)) * prime}
		}
	}
	return d, end
}

// prefix returns how many bytes at the start of a line match d, or -1.
func (d digest) prefix(line string) int {
	got, end := digestUpTo(line, d.Length)
	if got == d || d.Hash == 0 && d.Length > 0 && got.Length == d.Length {
		return end
	}
	return -1
}

type encodedHead struct {
	Place        place
	Around, Seen uint32
}

func (p Position) encode() string {
	data, _ := binary.Append(nil, binary.BigEndian, encodedHead{p.place, uint32(len(p.around)), uint32(len(p.seen))})
	for _, d := range slices.Concat(p.around, p.seen, p.mainScreen) {
		data = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(data, d.Length), d.Hash)
	}
	return p.instance + "." + base64.RawURLEncoding.EncodeToString(data)
}

// decodePosition returns the zero Position for anything that encode did not write.
func decodePosition(note string) Position {
	instance, text, _ := strings.Cut(note, ".")
	data, _ := base64.RawURLEncoding.DecodeString(text)
	var head encodedHead
	size, err := binary.Decode(data, binary.BigEndian, &head)
	all := make([]digest, (len(data)-size)/8)
	_, _ = binary.Decode(data[size:], binary.BigEndian, all)
	around, seen := int(head.Around), int(head.Seen)
	if err != nil || around+seen > len(all) || head.Place.Above < 0 || int(head.Place.Above) > around {
		return Position{}
	}
	return Position{instance: instance, place: head.Place, around: all[:around], seen: all[around:][:seen], mainScreen: all[around+seen:]}
}
