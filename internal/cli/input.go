package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// orFileOrStdin is how the help says that a text may come from stdin or a file.
const orFileOrStdin = " (or @FILE, or - for stdin)"

// resolveText returns the text that a flag or an argument stands for: stdin for "-", a file's content for "@FILE",
// "@word" for "@@word", and otherwise the text itself. wasRead reports that it came from stdin or a file.
func (a *app) resolveText(ctx context.Context, given string) (content string, wasRead bool, err error) {
	path, startsWithAt := strings.CutPrefix(given, "@")
	switch {
	case given == "-":
		content, err = a.readFile(ctx, given)
		return content, true, err
	case !startsWithAt || path == "":
		return given, false, nil
	case path[0] == '@':
		return path, false, nil
	}
	// A sentence such as "@alice please look" is text, unless a file really has that name.
	if _, err := os.Stat(path); err != nil && strings.ContainsFunc(path, unicode.IsSpace) {
		return given, false, nil
	}
	content, err = a.readFile(ctx, path)
	if fault.Is(err, fault.NotFound) {
		err = fault.From(err).WithHint("for a word that starts with @, double it: @%s", given)
	}
	return content, true, err
}

// resolveTexts replaces each "@FILE" or "-" by the text that it stands for, without the final newlines.
// It skips nil, which is an optional flag that was not given.
func (a *app) resolveTexts(ctx context.Context, texts ...*string) error {
	for _, t := range texts {
		if t == nil {
			continue
		}
		content, wasRead, err := a.resolveText(ctx, *t)
		if err != nil {
			return err
		}
		if wasRead {
			content = strings.TrimRight(content, "\n")
		}
		*t = content
	}
	return nil
}

// readFile reads a file as text, or stdin for "-".
func (a *app) readFile(ctx context.Context, path string) (string, error) {
	if path == "-" {
		return a.readStdin(ctx, nil)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", fault.New(fault.NotFound, "cannot read the file: %w", err)
	}
	defer f.Close()
	return a.readText(path, f)
}

// readText reads all of r, and counts it against the limit on a command's input. Errors call the source what.
func (a *app) readText(what string, r io.Reader) (string, error) {
	content, err := text.Read(what, r, a.inputLeft)
	a.inputLeft -= len(content)
	return content, err
}

// stdinPatience is how long to wait for piped input that the user did not ask for with "-". Agents' shells leave
// stdin open and write nothing, so waiting for its end would hang.
const stdinPatience = 1500 * time.Millisecond

// pipedStdin reads stdin if something is being piped in, and otherwise gives "".
func (a *app) pipedStdin(ctx context.Context) (string, error) {
	if isTerminal(a.Stdin) {
		return "", nil
	}
	return a.readStdin(ctx, time.After(stdinPatience))
}

// readStdin reads all of stdin. It returns "" if giveUp fires before the first byte arrives.
// With a nil giveUp it waits for as long as it takes.
func (a *app) readStdin(ctx context.Context, giveUp <-chan time.Time) (string, error) {
	if a.stdinRead {
		return "", fault.New(fault.Usage, "only one text can come from stdin").
			WithHint("put the others in files, as @FILE")
	}
	a.stdinRead = true

	// Asking for this channel is what makes td catch Ctrl-C, so it comes before the first byte is taken.
	interrupted := ctx.Done()

	// A read cannot be cancelled, so it runs in a goroutine that we can abandon.
	var content string
	firstByte := make(chan struct{})
	done := make(chan error, 1)
	go func() {
		stdin := bufio.NewReader(a.Stdin)
		_, _ = stdin.Peek(1) // The read below gets the same error.
		close(firstByte)
		var err error
		content, err = a.readText("stdin", stdin)
		done <- err
	}()
	select {
	case <-firstByte:
	case <-giveUp:
		return "", nil
	case <-interrupted:
		return "", interruptedReading()
	}
	select {
	case err := <-done:
		return content, err
	case <-interrupted:
		return "", interruptedReading()
	}
}

// interruptedReading is the answer to Ctrl-C from someone who may have meant it to end their text.
func interruptedReading() error {
	return fault.New(fault.Failed, "interrupted while reading stdin; nothing was stored").
		WithHint("to end a text that you type, press Ctrl-D on an empty line")
}

// descriptor returns the file descriptor behind a stream, or -1 if the stream is not a file.
func descriptor[S any](stream S) int {
	if f, ok := any(stream).(*os.File); ok {
		return int(f.Fd())
	}
	return -1
}

func isTerminal[S any](stream S) bool { return term.IsTerminal(descriptor(stream)) }

// firstArg returns the first argument, or "" if there is none. To coord, an empty issue means the one in focus.
func firstArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
