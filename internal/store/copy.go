package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/tandem/tandem/internal/fault"
)

// logCopy is one file that holds a log, read whole. Everyday commands never make one.
type logCopy struct {
	path string
	// info is of the file that was read, which by now may have lost its name to another.
	info fs.FileInfo
	data []byte
	// records are the transactions whose checksums hold.
	records []numbered
	// unreadable lists the lines that are not among the records, but for a torn last one.
	unreadable []Loss
	// torn is an unfinished last line. No command was told that it had succeeded.
	torn []byte
}

func readCopy(path string) (*logCopy, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return (&logFile{file}).readAll()
}

func (l *logFile) readAll() (*logCopy, error) {
	info, err := l.Stat()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.NewSectionReader(l, 0, info.Size()))
	if err != nil {
		return nil, err
	}
	c := &logCopy{path: l.Name(), info: info, data: data}
	return c, c.parse()
}

func (c *logCopy) parse() error {
	c.records, c.unreadable, c.torn = nil, nil, nil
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
			c.records = append(c.records, numbered{record, number})
		case errors.Is(err, errNewerFormat):
			return fault.New(fault.UpgradeRequired, "line %d of %s was %w: upgrade td", number, c.path, err)
		case !bytes.HasSuffix(line, []byte("\n")):
			c.torn = line
		default:
			c.unreadable = append(c.unreadable, Loss{number, untrusted(content)})
		}
	}
	return nil
}

// is reports whether a file is the one that was read, and is unchanged. A new file may have a removed one's inode.
func (c *logCopy) is(file fs.FileInfo) bool {
	return c != nil && os.SameFile(c.info, file) && c.info.Size() == file.Size() && c.info.ModTime().Equal(file.ModTime())
}

// damaged reports whether a line is unreadable, missing or out of place.
func (c *logCopy) damaged() bool {
	for i, r := range c.records {
		if r.Seq != int64(i+1) {
			return true
		}
	}
	return len(c.unreadable) > 0
}

func (c *logCopy) outline() outline {
	o := outline{damaged: c.damaged()}
	for _, r := range c.records {
		digest := sha256.New()
		for _, change := range r.Changes {
			for _, part := range [][]byte{[]byte(change.Table), []byte(change.Key), change.Set, change.Was} {
				digest.Write(part)
				digest.Write([]byte{0})
			}
		}
		o.steps = append(o.steps, step{r.origin(), [16]byte(digest.Sum(nil))})
	}
	return o
}

// lacking returns the transactions of other that c does not have, wherever c has the rest.
func (c *logCopy) lacking(other *logCopy) []numbered {
	have := map[origin]int{}
	for _, r := range c.records {
		have[r.origin()]++
	}
	var lacking []numbered
	for _, r := range other.records {
		if have[r.origin()] > 0 {
			have[r.origin()]--
		} else {
			lacking = append(lacking, r)
		}
	}
	return lacking
}

// learnRedactions takes out of c whatever was redacted in other. It changes c in memory only.
func (c *logCopy) learnRedactions(other *logCopy) error {
	_, err := c.scrub(redactionsBetween(other, c))
	return err
}

// scrub changes c in memory only, and reports whether it changed anything.
func (c *logCopy) scrub(scrub *scrubber) (changed bool, err error) {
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
