package tmux

import (
	"encoding/base64"
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"
)

// A Position is how far someone has followed a pane's output. The zero Position
// is the top of the screen at the first look.
type Position struct {
	life      string
	width     int
	top       int    // the rows of history that were above the screen
	anchor    digest // of the logical lines above the screen, with their count as its length
	alternate bool
	seen      []digest // what was consumed of each line on the screen
	beneath   []digest // the same for the screen that a full-screen program hides
	finished  int      // how many of those were above the cursor
	pace      int      // the rows that scrolled before the last look
}

// anchorLines is how many lines identify a place in history.
const anchorLines = 16

type digest struct{ Length, Hash uint32 }

func digestOf(text string) digest {
	hash := fnv.New32a()
	hash.Write([]byte(text))
	return digest{uint32(len(text)), hash.Sum32()}
}

func (d digest) starts(line string) bool {
	return d.Length == 0 || int(d.Length) <= len(line) && digestOf(line[:d.Length]) == d
}

func anchorOf(lines []string) digest {
	return digest{uint32(len(lines)), digestOf(strings.Join(lines, "\n")).Hash}
}

func (p Position) encode() string {
	flag := uint32(0)
	if p.alternate {
		flag = 1
	}
	head := []digest{{uint32(p.width), uint32(p.top)}, p.anchor, {uint32(len(p.seen)), flag}}
	data, _ := binary.Append(nil, binary.BigEndian, slices.Concat(head, p.seen, p.beneath))
	return p.life + "." + base64.RawURLEncoding.EncodeToString(data)
}

// decodePosition returns the zero Position for anything that encode did not write.
func decodePosition(note string) Position {
	life, text, _ := strings.Cut(note, ".")
	data, err := base64.RawURLEncoding.DecodeString(text)
	all := make([]digest, len(data)/8)
	_, _ = binary.Decode(data, binary.BigEndian, all)
	if err != nil || len(all) < 3 || int(all[2].Length) > len(all)-3 {
		return Position{}
	}
	lines := all[3:]
	return Position{
		life: life, width: int(all[0].Length), top: int(all[0].Hash), anchor: all[1], alternate: all[2].Hash == 1,
		seen: lines[:all[2].Length], beneath: lines[all[2].Length:],
	}
}
