package capture

import (
	"bufio"
	"io"
	"os"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// ForkParent reads, from the first line of a fork's transcript, which conversation it was forked from.
// It is empty if the agent does not record that, or if the transcript cannot be read.
func ForkParent(kind session.Kind, transcriptPath string) string {
	member := agent.Of(kind).Dialect.ForkParent
	if member == "" {
		return ""
	}
	// Opening a named pipe would wait for ever.
	info, err := os.Stat(transcriptPath)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	transcript, err := os.Open(transcriptPath)
	if err != nil {
		return ""
	}
	defer transcript.Close()
	// The id comes early in the line, so a line that was cut short will do.
	const maxFirstLine = 1 << 20
	line, _ := bufio.NewReader(io.LimitReader(transcript, maxFirstLine)).ReadString('\n')
	return gjson.Get(line, member).Str
}
