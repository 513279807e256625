package capture

import "strings"

// maxWindow is how many bytes of a conversation a model is shown at once.
const maxWindow = 24 << 10

// Window is a stretch of a conversation, as a model is shown it.
type Window struct {
	Text     string
	Messages []Message
}

// Windows lays messages out for a model. Of what tools printed, only test verdicts are in them.
func Windows(messages []Message) []Window {
	var windows []Window
	for _, m := range messages {
		var words string
		if m.Kind != Output {
			words = m.excerpt()
		} else if verdicts := m.Read().Statements; len(verdicts) > 0 {
			words = verdicts[0].Text
		}
		if words == "" {
			continue
		}
		turn := strings.ToUpper(string(m.Kind)) + ": " + words + "\n\n"
		if len(windows) == 0 || len(windows[len(windows)-1].Text)+len(turn) > maxWindow {
			windows = append(windows, Window{})
		}
		last := &windows[len(windows)-1]
		last.Text, last.Messages = last.Text+turn, append(last.Messages, m)
	}
	return windows
}
