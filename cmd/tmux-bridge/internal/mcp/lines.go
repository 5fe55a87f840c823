package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"tmux-bridge/engine"
)

// maxLine has room for a text of MaxInput bytes that JSON escapes as 6 bytes each. So a text that
// is just too long still reaches its tool, and gets that tool's error.
const maxLine = 8 * engine.MaxInput

// validLines passes on the lines that are JSON-RPC messages, and answers the others with an
// error, since the SDK would end the session. The SDK shares replies, but os.File keeps writes whole.
func validLines(input io.Reader, replies *os.File) io.ReadCloser {
	valid, pass := io.Pipe()
	go func() {
		lines := bufio.NewReader(input)
		for {
			line, err := readLine(lines)
			tooLong := len(line) > maxLine
			line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
			if tooLong {
				refuse(replies, nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the line is over the limit of %d MiB", maxLine>>20))
			} else if len(line) > 0 && accept(line, replies) {
				_, _ = pass.Write(append(line, '\n')) // It fails only once the session has ended.
			}
			if err != nil {
				_ = pass.CloseWithError(err)
				return
			}
		}
	}()
	return valid
}

// readLine reads a whole line, but stops storing it once it is over maxLine bytes.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func accept(line []byte, replies io.Writer) bool {
	if !json.Valid(line) {
		refuse(replies, nil, jsonrpc.CodeParseError, "the line is not JSON; send one message a line")
		return false
	} else if line[0] == '[' {
		refuse(replies, nil, jsonrpc.CodeInvalidRequest, "batches are not supported; send one message a line")
		return false
	}
	_, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		var request struct{ ID any }
		_ = json.Unmarshal(line, &request)
		id, _ := jsonrpc.MakeID(request.ID)
		refuse(replies, id.Raw(), jsonrpc.CodeInvalidRequest, fmt.Sprintf("the line is not a JSON-RPC 2.0 message: %.200v", err))
	}
	return err == nil
}

func refuse(replies io.Writer, id any, code int64, message string) {
	// If the client has gone, its input ends too.
	_ = json.NewEncoder(replies).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": &jsonrpc.Error{Code: code, Message: message}})
}
