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

// fromElsewhere is how the help says that a text may come from stdin or a file.
const fromElsewhere = " (or @FILE, or - for stdin)"

// longText gives the text that a flag or an argument stands for: stdin for "-",
// a file's content for "@FILE", and otherwise itself. indirect tells which.
func (a *app) longText(ctx context.Context, given string) (content string, indirect bool, err error) {
	path, marked := strings.CutPrefix(given, "@")
	switch {
	case given == "-":
		content, err = a.readFile(ctx, given)
		return content, true, err
	case !marked || path == "":
		return given, false, nil
	case path[0] == '@':
		return path, false, nil
	}
	// A sentence that merely starts with @ is text.
	if _, err := os.Stat(path); err != nil && strings.ContainsFunc(path, unicode.IsSpace) {
		return given, false, nil
	}
	if content, err = a.readFile(ctx, path); fault.Is(err, fault.NotFound) {
		err = fault.From(err).WithHint("for a word that starts with @, double it: @%s", given)
	}
	return content, true, err
}

// expand replaces each text by what it stands for, less a file's last newline.
func (a *app) expand(ctx context.Context, texts ...*string) error {
	for _, t := range texts {
		if t == nil {
			continue
		}
		content, indirect, err := a.longText(ctx, *t)
		if err != nil {
			return err
		}
		if *t = content; indirect {
			*t = strings.TrimRight(content, "\n")
		}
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

func (a *app) readText(what string, r io.Reader) (string, error) {
	content, err := text.Read(what, r, a.inputLeft)
	a.inputLeft -= len(content)
	return content, err
}

// stdinPatience is how long a pipe that nobody asked us to read may stay silent.
// Agents' shells leave stdin open with nothing to say.
const stdinPatience = 1500 * time.Millisecond

// offeredStdin reads stdin if something is being piped in, and otherwise gives "".
func (a *app) offeredStdin(ctx context.Context) (string, error) {
	if isTerminal(a.Stdin) {
		return "", nil
	}
	return a.readStdin(ctx, time.After(stdinPatience))
}

// readStdin gives up, with no text, if stdin is still silent at giveUp.
func (a *app) readStdin(ctx context.Context, giveUp <-chan time.Time) (string, error) {
	if a.stdinRead {
		return "", fault.New(fault.Usage, "only one text can come from stdin").WithHint("put the others in files, as @FILE")
	}
	a.stdinRead = true
	var content string
	first := make(chan struct{})
	spoke, done := first, make(chan error, 1)
	go func() {
		stdin := bufio.NewReader(a.Stdin)
		_, _ = stdin.Peek(1) // any error comes again on reading
		close(first)
		var err error
		content, err = a.readText("stdin", stdin)
		done <- err
	}()
	for {
		select {
		case <-spoke:
			spoke, giveUp = nil, nil
		case <-giveUp:
			return "", nil
		case <-ctx.Done():
			return "", ctx.Err()
		case err := <-done:
			return content, err
		}
	}
}

// descriptor is the file descriptor behind a stream, or -1.
func descriptor[S any](stream S) int {
	if f, ok := any(stream).(*os.File); ok {
		return int(f.Fd())
	}
	return -1
}

func isTerminal[S any](stream S) bool { return term.IsTerminal(descriptor(stream)) }

// firstArg is the issue that a command names, or "" for the focus.
func firstArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
