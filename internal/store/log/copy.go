package log

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/tandem/tandem/internal/text"
)

// Copy is one file that holds a log, read whole. Everyday commands never make one.
type Copy struct {
	Path string
	// Transactions are those that were committed, with the changes from each line whose checksum holds.
	Transactions []Transaction

	// info is of the file that was read, which by now may have lost its name to another.
	info fs.FileInfo
	data []byte
	// unreadable lists the damaged lines. A torn last line is not among them.
	unreadable []Loss
	// disordered says that a line is missing or out of place.
	disordered bool
	// torn is an unfinished last line or transaction. No command was told that it had succeeded.
	torn []byte
	// soundLength is where the last transaction before any damage ends.
	soundLength int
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
	data, info, err := readBytes(file)
	if err != nil {
		return nil, err
	}
	c := &Copy{Path: file.Name(), info: info, data: data}
	return c, c.parse()
}

// readBytes returns all that a file has. That may be less than info says, if the file is being overwritten.
func readBytes(file *os.File) (data []byte, info fs.FileInfo, err error) {
	info, err = file.Stat()
	if err != nil {
		return nil, nil, err
	}
	data = make([]byte, info.Size())
	length, err := file.ReadAt(data, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	return data[:length], info, nil
}

// parse sorts the copy's bytes into intact, unreadable and torn lines.
func (c *Copy) parse() error {
	*c = Copy{Path: c.Path, info: c.info, data: c.data}
	unfinished := unfinishedFrom(bytes.NewReader(c.data), int64(len(c.data)))
	var intact []Transaction
	var order order
	number, end := 0, 0
	for line := range bytes.Lines(c.data) {
		start := end
		end += len(line)
		number++
		if isBlank(line) {
			continue
		}
		record, err := Parse(line)
		whole := err == nil && record.Ends()
		startsUnfinished := !whole && !order.open() && order.seq+1 == unfinished
		switch {
		case errors.Is(err, ErrNewerFormat):
			return LineError(c.Path, number, err)
		case isTorn(line, err) || startsUnfinished:
			c.torn = c.data[start:]
		case err != nil:
			c.unreadable = append(c.unreadable, unreadableAt(number, trimLine(line)))
		default:
			intact = append(intact, lineAt(number, record))
			c.disordered = c.disordered || order.next(record) != nil
		}
		if c.torn != nil {
			break
		}
		if !c.damaged() && !order.open() {
			c.soundLength = end
		}
	}
	c.Transactions, _ = assemble(intact)
	return nil
}

// wholeLines is the copy's bytes without what is torn.
func (c *Copy) wholeLines() []byte { return c.data[:len(c.data)-len(c.torn)] }

// extended starts a log that has the copy's transactions, for more to be added to.
func (c *Copy) extended() *rewriting {
	w := &rewriting{data: slices.Clip(c.wholeLines())}
	if len(c.Transactions) > 0 {
		w.seq = c.Transactions[len(c.Transactions)-1].lastSeq
	}
	return w
}

// damaged reports whether a line is unreadable, missing or out of place.
func (c *Copy) damaged() bool { return c.disordered || len(c.unreadable) > 0 }

func (c *Copy) outline() outline {
	o := outline{damaged: c.damaged()}
	for _, t := range c.Transactions {
		digest := sha256.New()
		for _, change := range t.Changes {
			for _, part := range [][]byte{[]byte(change.Table), []byte(change.Key), change.Set, change.Was} {
				digest.Write(part)
				digest.Write([]byte{0})
			}
		}
		o.steps = append(o.steps, step{t.origin(), [16]byte(digest.Sum(nil))})
	}
	return o
}

// Lacking returns the transactions of other that c does not have on any line.
func (c *Copy) Lacking(other *Copy) []Transaction {
	have := map[origin]int{}
	for _, t := range c.Transactions {
		have[t.origin()]++
	}
	var lacking []Transaction
	for _, t := range other.Transactions {
		if have[t.origin()] > 0 {
			have[t.origin()]--
		} else {
			lacking = append(lacking, t)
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
