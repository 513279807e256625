package log

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tandem/tandem/internal/text"
)

// Copy is one file that holds a log, read whole. Everyday commands never make one.
type Copy struct {
	Path string
	// Lines are the transactions whose checksums hold.
	Lines []Line

	// info is of the file that was read, which by now may have lost its name to another.
	info fs.FileInfo
	data []byte
	// unreadable lists the damaged lines. A torn last line is not among them.
	unreadable []Loss
	// torn is an unfinished last line. No command was told that it had succeeded.
	torn []byte
}

// Line is an intact transaction, and the number of the line that it is on.
type Line struct {
	Record
	Number int
}

// Loss is something that a salvage or a join could not bring into the log.
type Loss struct {
	// Line is its line in the original file. For something that is missing there, it is the next line.
	Line int
	What string
}

func unreadableAt(line int, content []byte) Loss {
	size := text.Count(len(content), "byte")
	return Loss{line, fmt.Sprintf("%s that cannot be trusted: %q", size, text.Clip(string(content), 160))}
}

func readCopy(path string) (*Copy, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return readWhole(file)
}

func readWhole(file *os.File) (*Copy, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return nil, err
	}
	c := &Copy{Path: file.Name(), info: info, data: data}
	return c, c.parse()
}

// parse sorts the copy's bytes into intact, unreadable and torn lines.
func (c *Copy) parse() error {
	c.Lines, c.unreadable, c.torn = nil, nil, nil
	number := 0
	for line := range bytes.Lines(c.data) {
		number++
		content := trimLine(line)
		if len(content) == 0 {
			continue
		}
		record, err := parseRecord(content)
		switch {
		case err == nil:
			c.Lines = append(c.Lines, Line{record, number})
		case errors.Is(err, ErrNewerFormat):
			return LineError(c.Path, number, err)
		case !bytes.HasSuffix(line, []byte("\n")):
			c.torn = line
		default:
			c.unreadable = append(c.unreadable, unreadableAt(number, content))
		}
	}
	return nil
}

// wholeLines is the copy's bytes without a torn last line.
func (c *Copy) wholeLines() []byte { return c.data[:len(c.data)-len(c.torn)] }

// damaged reports whether a line is unreadable, missing or out of place.
func (c *Copy) damaged() bool {
	for i, line := range c.Lines {
		if line.Seq != int64(i+1) {
			return true
		}
	}
	return len(c.unreadable) > 0
}

func (c *Copy) outline() outline {
	o := outline{damaged: c.damaged()}
	for _, line := range c.Lines {
		digest := sha256.New()
		for _, change := range line.Changes {
			for _, part := range [][]byte{[]byte(change.Table), []byte(change.Key), change.Set, change.Was} {
				digest.Write(part)
				digest.Write([]byte{0})
			}
		}
		o.steps = append(o.steps, step{line.origin(), [16]byte(digest.Sum(nil))})
	}
	return o
}

// Lacking returns the transactions of other that c does not have on any line.
func (c *Copy) Lacking(other *Copy) []Line {
	have := map[origin]int{}
	for _, line := range c.Lines {
		have[line.origin()]++
	}
	var lacking []Line
	for _, line := range other.Lines {
		if have[line.origin()] > 0 {
			have[line.origin()]--
		} else {
			lacking = append(lacking, line)
		}
	}
	return lacking
}

// learnRedactions takes out of c whatever was redacted in other. It changes c in memory only.
func (c *Copy) learnRedactions(other *Copy) error {
	_, err := c.scrub(redactionsBetween(other, c))
	return err
}

// scrub changes c in memory only, and reports whether it changed anything.
func (c *Copy) scrub(scrub *scrubber) (changed bool, err error) {
	if scrub.empty() {
		return false, nil
	}
	clean, err := scrub.log(c.data)
	if err != nil || bytes.Equal(clean, c.data) {
		return false, err
	}
	c.data = clean
	return true, c.parse()
}
