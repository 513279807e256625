package capture

import "strings"

// maxWindow is how many bytes of a conversation a model is shown at once.
const maxWindow = 24 << 10

// Window is a stretch of a conversation, as a model is shown it.
type Window struct {
	Text     string
	Messages []Message
}

// Windows splits a conversation into windows that a model can be shown one at a time.
func Windows(messages []Message) []Window {
	var windows []Window
	for _, m := range messages {
		words := wordsForModel(m)
		if words == "" {
			continue
		}
		turn := strings.ToUpper(string(m.Kind)) + ": " + words + "\n\n"
		fits := len(windows) > 0 && len(windows[len(windows)-1].Text)+len(turn) <= maxWindow
		if !fits {
			windows = append(windows, Window{})
		}
		last := &windows[len(windows)-1]
		last.Text += turn
		last.Messages = append(last.Messages, m)
	}
	return windows
}

// wordsForModel returns what a model is shown of a message. Of a tool's output, that is only a test run's verdict.
func wordsForModel(m Message) string {
	if m.Kind != Output {
		return m.excerpt()
	}
	if verdicts := m.Read().Statements; len(verdicts) > 0 {
		return verdicts[0].Text
	}
	return ""
}
