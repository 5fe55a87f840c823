package host

import (
	"bytes"
	"encoding/binary"
	"maps"
)

// A wal is the committed pages of an SQLite write-ahead log, whose format is in
// section 4 of sqlite.org/fileformat2.html. The zero value is no log.
type wal struct {
	pageSize int64
	order    binary.ByteOrder // of the words in a checksum
	salt     []byte
	sum      [2]uint32 // up to end
	end      int64     // of the last commit
	size     int64     // of the database after it
	pages    map[int64][]byte
}

func word(data []byte, index int) uint32 { return binary.BigEndian.Uint32(data[4*index:]) }

func newWAL(header []byte) wal {
	const headerSize, magic = 32, 0x377f0682
	if len(header) < headerSize || word(header, 0)&^1 != magic {
		return wal{}
	}
	w := wal{pageSize: int64(word(header, 2)), order: binary.LittleEndian, salt: header[16:24], end: headerSize, pages: map[int64][]byte{}}
	if word(header, 0) != magic {
		w.order = binary.BigEndian
	}
	w.sum = w.checksum(w.sum, header[:24])
	if w.sum != [2]uint32{word(header, 6), word(header, 7)} || w.pageSize%512 != 0 || w.pageSize > chunkSize {
		return wal{}
	}
	return w
}

func (w *wal) checksum(sum [2]uint32, data []byte) [2]uint32 {
	for ; len(data) > 0; data = data[8:] {
		sum[0] += w.order.Uint32(data) + sum[1]
		sum[1] += w.order.Uint32(data[4:]) + sum[0]
	}
	return sum
}

// add applies the commits in frames, which are the bytes from end on. It reports whether the
// log may continue after them.
func (w *wal) add(frames []byte) bool {
	const headerSize = 24
	sum, end, uncommitted := w.sum, w.end, map[int64][]byte{}
	for size := headerSize + w.pageSize; int64(len(frames)) >= size; frames = frames[size:] {
		page := frames[headerSize:size]
		sum, end = w.checksum(w.checksum(sum, frames[:8]), page), end+size
		if !bytes.Equal(frames[8:16], w.salt) || sum != [2]uint32{word(frames, 4), word(frames, 5)} {
			return false
		}
		uncommitted[int64(word(frames, 0))] = bytes.Clone(page)
		if count := int64(word(frames, 1)); count > 0 {
			maps.Copy(w.pages, uncommitted)
			clear(uncommitted)
			w.sum, w.end, w.size = sum, end, count*w.pageSize
		}
	}
	return true
}

// at returns the logged bytes from an offset in the database to the end of its page, or nil.
func (w *wal) at(offset int64) []byte {
	if len(w.pages) > 0 {
		if page := w.pages[offset/w.pageSize+1]; page != nil {
			return page[offset%w.pageSize:]
		}
	}
	return nil
}
