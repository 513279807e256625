package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/internal/text"
)

// stdio reads and writes JSON-RPC, a message or a batch on each line. It stands in for the SDK's own
// transport, which ends the server at the first line that it cannot use.
type stdio struct {
	lines *bufio.Scanner

	mu  sync.Mutex
	out io.Writer
	// batches are those that have a call still unanswered, oldest first.
	batches []*batch
}

// batch gathers the answers to calls that came on one line, since they must go back on one line.
type batch struct {
	unanswered []jsonrpc.ID
	answers    [][]byte
}

func newStdio(in io.Reader, out io.Writer) *stdio {
	lines := bufio.NewScanner(text.Decode(in))
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	return &stdio{lines: lines, out: out}
}

// read returns the messages on the next line. A line that holds none is answered with JSON-RPC's error.
func (s *stdio) read() ([]jsonrpc.Message, error) {
	if !s.lines.Scan() {
		return nil, cmp.Or(s.lines.Err(), io.EOF)
	}
	line := bytes.TrimSpace(s.lines.Bytes())
	switch {
	case len(line) == 0:
		return nil, nil
	case !json.Valid(line):
		return nil, s.refuseLine(jsonrpc.CodeParseError)
	case line[0] == '[':
		return s.readBatch(line)
	}
	// The message may keep parts of the line, which the scanner is about to overwrite.
	message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
	if err != nil {
		return nil, s.refuseLine(jsonrpc.CodeInvalidRequest)
	}
	return []jsonrpc.Message{message}, nil
}

// readBatch decodes a line that is an array of messages, and notes which answers must go back together.
func (s *stdio) readBatch(line []byte) ([]jsonrpc.Message, error) {
	var members []json.RawMessage
	if err := json.Unmarshal(line, &members); err != nil || len(members) == 0 {
		return nil, s.refuseLine(jsonrpc.CodeInvalidRequest)
	}
	var messages []jsonrpc.Message
	var calls []jsonrpc.ID
	for _, member := range members {
		message, err := jsonrpc.DecodeMessage(member)
		if err != nil {
			return nil, s.refuseLine(jsonrpc.CodeInvalidRequest)
		}
		messages = append(messages, message)
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			calls = append(calls, request.ID)
		}
	}
	if len(calls) > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.batches = append(s.batches, &batch{unanswered: calls})
	}
	return messages, nil
}

func (s *stdio) refuseLine(code int) error {
	const refusal = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"the line is not a JSON-RPC message"}}`
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writeLine(fmt.Appendf(nil, refusal, code))
}

// write sends a message, or keeps it until the rest of its batch is answered.
func (s *stdio) write(message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok {
		b := s.markAnswered(response.ID)
		if b != nil {
			b.answers = append(b.answers, encoded)
			return s.writeIfComplete(b)
		}
	}
	return s.writeLine(encoded)
}

// forget notes that a call will get no answer, so that its batch does not wait for one.
func (s *stdio) forget(call jsonrpc.ID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.markAnswered(call)
	if b == nil {
		return nil
	}
	return s.writeIfComplete(b)
}

// markAnswered stops a call's batch from waiting for it, and returns that batch. It returns nil if there is none.
func (s *stdio) markAnswered(call jsonrpc.ID) *batch {
	for _, b := range s.batches {
		if at := slices.Index(b.unanswered, call); at >= 0 {
			b.unanswered = slices.Delete(b.unanswered, at, at+1)
			return b
		}
	}
	return nil
}

// writeIfComplete sends a batch's answers once it has them all.
func (s *stdio) writeIfComplete(b *batch) error {
	if len(b.unanswered) > 0 {
		return nil
	}
	s.batches = slices.DeleteFunc(s.batches, func(other *batch) bool { return other == b })
	if len(b.answers) == 0 {
		return nil
	}
	return s.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(b.answers, []byte(","))))
}

func (s *stdio) writeLine(line []byte) error {
	_, err := s.out.Write(append(line, '\n'))
	return err
}
