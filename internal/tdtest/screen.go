//go:build unix

package tdtest

import (
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Terminal is the size and the look of a [Screen].
type Terminal struct {
	Width, Height int
	// Background is what the terminal answers when asked. It defaults to black.
	Background color.Color
}

// A Screen is td on a pseudo-terminal of its own, as a person would see it.
type Screen struct {
	// Started is when the program was started.
	Started time.Time

	tb      testing.TB
	process *exec.Cmd
	control *os.File
	// drawn signals after output, and is closed at the end of it.
	drawn chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	written  strings.Builder
}

// Open starts td in a new terminal, which makes its caller a person.
func (s Shell) Open(terminal Terminal, args ...string) *Screen {
	s.tb.Helper()
	return s.OpenProgram(terminal, "td", args...)
}

// OpenProgram is [Shell.Open] for any program.
func (s Shell) OpenProgram(terminal Terminal, program string, args ...string) *Screen {
	s.tb.Helper()
	s.actor = nil
	s.env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}, s.env...)
	screen := &Screen{
		tb: s.tb, process: s.Command(program, args...), drawn: make(chan struct{}, 1),
		emulator: vt.NewEmulator(terminal.Width, terminal.Height),
	}
	if terminal.Background != nil {
		screen.emulator.SetBackgroundColor(terminal.Background)
	}
	var err error
	screen.Started = time.Now()
	screen.control, err = pty.StartWithSize(screen.process, windowSize(terminal.Width, terminal.Height))
	check(s.tb, err)
	go screen.answer()
	go screen.display()
	s.tb.Cleanup(screen.Close)
	return screen
}

// answer passes the terminal's replies to the program. It keeps taking them after
// the program has gone, or the emulator would block.
func (s *Screen) answer() {
	_, _ = io.Copy(s.control, s.emulator)
	_, _ = io.Copy(io.Discard, s.emulator)
}

// display feeds the program's output to the emulator, until the program ends.
func (s *Screen) display() {
	defer close(s.drawn)
	defer s.emulator.InputPipe().(io.Closer).Close()
	chunk := make([]byte, 1<<16)
	for {
		n, err := s.control.Read(chunk)
		s.mu.Lock()
		s.written.Write(chunk[:n])
		_, _ = s.emulator.Write(chunk[:n])
		s.mu.Unlock()
		if err != nil {
			return
		}
		select {
		case s.drawn <- struct{}{}:
		default:
		}
	}
}

// Type sends keys, as the bytes that a terminal sends for them.
func (s *Screen) Type(keys string) {
	s.tb.Helper()
	_, err := s.control.WriteString(keys)
	check(s.tb, err)
}

// Resize changes the size of the terminal.
func (s *Screen) Resize(width, height int) {
	s.tb.Helper()
	s.Inspect(func(e *vt.Emulator) { e.Resize(width, height) })
	check(s.tb, pty.Setsize(s.control, windowSize(width, height)))
}

func windowSize(width, height int) *pty.Winsize {
	return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}
}

// Inspect gives access to the cells, while the screen stands still.
func (s *Screen) Inspect(look func(*vt.Emulator)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	look(s.emulator)
}

// String is the text on screen.
func (s *Screen) String() (text string) {
	s.Inspect(func(e *vt.Emulator) { text = e.String() })
	return text
}

// Written is every byte that the program has written.
func (s *Screen) Written() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.written.String()
}

const screenPatience = time.Minute

// Until waits for the text on screen to pass a test. what names that for a failure.
func (s *Screen) Until(what string, holds func(screen string) bool) {
	s.tb.Helper()
	timeout := time.After(screenPatience)
	running := true
	for !holds(s.String()) {
		if !running {
			s.tb.Fatalf("td ended without %s:\n%s", what, s)
		}
		select {
		case _, running = <-s.drawn:
		case <-timeout:
			s.tb.Fatalf("gave up waiting for %s:\n%s", what, s)
		}
	}
}

// Shows waits for each of the texts in turn to be on screen.
func (s *Screen) Shows(texts ...string) {
	s.tb.Helper()
	for _, text := range texts {
		s.Until("«"+text+"»", func(screen string) bool { return strings.Contains(screen, text) })
	}
}

// Hides waits for a text to be off the screen.
func (s *Screen) Hides(text string) {
	s.tb.Helper()
	s.Until("the end of «"+text+"»", func(screen string) bool { return !strings.Contains(screen, text) })
}

// Wait returns td's exit status, once all its output is on screen.
func (s *Screen) Wait() int {
	giveUp := time.AfterFunc(screenPatience, func() { _ = s.process.Process.Kill() })
	defer giveUp.Stop()
	for range s.drawn {
	}
	_ = s.process.Wait()
	return s.process.ProcessState.ExitCode()
}

// Close ends td and the terminal. Repeating it does nothing.
func (s *Screen) Close() {
	_ = s.process.Process.Kill()
	s.Wait()
	_ = s.control.Close()
}
