package process

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"sync"
)

// An output passes on what a command prints to one stream.
//
// The end of the pipe cannot say when that is over, because a server that the command left running may hold it
// open for ever. A time limit would lose output on a busy machine. So once the command has exited, we write a
// terminator of our own into the pipe, behind all that it printed.
type output struct {
	pipe       *os.File
	terminator []byte
	passedOn   chan struct{}
	finishing  sync.Once
}

// outputs are a command's one or two streams.
type outputs []*output

// collect connects a command to the writers. With no writer for stderr, both streams go to the one for stdout.
func collect(cmd *exec.Cmd, stdout, stderr io.Writer) (outputs, error) {
	if stdout == nil {
		stdout = io.Discard
	}
	first, err := newOutput(stdout)
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = first.pipe, first.pipe
	if stderr == nil {
		return outputs{first}, nil
	}
	second, err := newOutput(stderr)
	if err != nil {
		outputs{first}.finish()
		return nil, err
	}
	cmd.Stderr = second.pipe
	return outputs{first, second}, nil
}

func newOutput(to io.Writer) (*output, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	o := &output{pipe: writer, terminator: []byte("\x00" + rand.Text()), passedOn: make(chan struct{})}
	go func() {
		defer reader.Close()
		copyUntil(to, reader, o.terminator)
		close(o.passedOn)
		// A server that is left running would die of SIGPIPE if nobody read its output.
		_, _ = io.Copy(io.Discard, reader)
	}()
	return o, nil
}

// finish returns once all that has been printed so far is passed on. Nothing is passed on afterwards.
func (all outputs) finish() {
	for _, o := range all {
		o.finishing.Do(func() {
			_, _ = o.pipe.Write(o.terminator) // This cannot fail while we hold the other end.
			_ = o.pipe.Close()
			<-o.passedOn
		})
	}
}

// copyUntil copies what comes before the terminator, whose first byte must not occur in the rest of it.
// It goes on if the writer fails, since the command would otherwise hang on a full pipe.
func copyUntil(to io.Writer, from io.Reader, terminator []byte) {
	buffer := make([]byte, 32<<10)
	held := 0
	for {
		n, err := from.Read(buffer[held:])
		data, _, found := bytes.Cut(buffer[:held+n], terminator)
		if found || err != nil {
			_, _ = to.Write(data)
			return
		}
		// The terminator may come in two reads, so what could be its beginning waits for the next.
		safe := bytes.LastIndexByte(data, terminator[0])
		if safe < 0 || !bytes.HasPrefix(terminator, data[safe:]) {
			safe = len(data)
		}
		_, _ = to.Write(data[:safe])
		held = copy(buffer, data[safe:])
	}
}
