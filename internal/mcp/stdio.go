package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/internal/text"
)

// stdio is the client's two streams. It answers a line that is no message with
// JSON-RPC's error, where the SDK would end the server.
type stdio struct {
	lines   *bufio.Scanner
	pending bytes.Buffer

	writing sync.Mutex
	out     io.Writer
}

func newStdio(in io.Reader, out io.Writer) sdk.Transport {
	s := &stdio{lines: bufio.NewScanner(text.Decode(in)), out: out}
	s.lines.Buffer(nil, sdk.DefaultMaxLineLength)
	return &sdk.IOTransport{Reader: s, Writer: s}
}

func (s *stdio) Read(p []byte) (int, error) {
	for s.pending.Len() == 0 {
		if !s.lines.Scan() {
			return 0, cmp.Or(s.lines.Err(), io.EOF)
		}
		line := bytes.TrimSpace(s.lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if code := flaw(line); code != 0 {
			const refusal = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"the line is not a JSON-RPC message"}}` + "\n"
			if _, err := fmt.Fprintf(s, refusal, code); err != nil {
				return 0, err
			}
			continue
		}
		s.pending.Write(line)
		s.pending.WriteByte('\n')
	}
	return s.pending.Read(p)
}

// flaw is JSON-RPC's code for what is wrong with a line, or 0. Batches are the SDK's to judge.
func flaw(line []byte) int {
	if !json.Valid(line) {
		return jsonrpc.CodeParseError
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil && line[0] != '[' {
		return jsonrpc.CodeInvalidRequest
	}
	return 0
}

func (s *stdio) Write(p []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(p)
}

// Close leaves the streams to their owner.
func (*stdio) Close() error { return nil }
