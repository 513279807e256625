package capture

import (
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

// AwaitReply is [LastReply] for a log that may lag behind: Copilot writes it in the background,
// and can run the hook for a reply first. It gives up when its patience is spent.
func AwaitReply(path string, patience time.Duration) string {
	deadline := time.Now().Add(patience)
	for {
		reply := LastReply(path)
		if reply != "" || time.Now().After(deadline) {
			return reply
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// LastReply reads the agent's last words from the log of events that Copilot keeps. It returns "" if the log cannot be
// read, or if the agent has said nothing since the last prompt.
func LastReply(path string) string {
	for _, line := range slices.Backward(strings.Split(endOfFile(path), "\n")) {
		var event struct {
			Type string
			Data struct{ Content string }
		}
		// The first line was probably cut, and the last may be half written.
		if json.Unmarshal([]byte(line), &event) != nil {
			continue
		}
		if event.Type == "user.message" {
			break
		}
		if event.Type == "assistant.message" && event.Data.Content != "" {
			return event.Data.Content
		}
	}
	return ""
}

// endOfFile reads the last megabyte of a file. The hook runs at every turn, and cannot afford a whole long log.
func endOfFile(path string) string {
	const enough = 1 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	end, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-enough), enough))
	return string(end)
}
