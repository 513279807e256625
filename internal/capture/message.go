// Package capture turns what people, agents and test runs say into statements
// for the journal. It reads messages and transcripts, and keeps the queue of what
// waits for a model. Package coord writes the entries.
package capture

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// Kind says whose words a message is.
type Kind string

// The kinds.
const (
	Prompt Kind = "prompt"
	Reply  Kind = "reply"
	Output Kind = "tool_result"
)

const (
	maxMessage    = 64 << 10 // bytes read of one message
	maxExcerpt    = 4000     // bytes of one message that a model sees
	maxStatements = 8        // statements taken from one message
	maxTitle      = 80       // bytes in the title of an issue that a prompt opens
	maxGoal       = 400      // bytes in its goal
)

// Message is one turn of a conversation.
type Message struct {
	Kind Kind
	Text string
	// Command is the shell command that printed an Output.
	Command string
	At      time.Time
}

// injected matches the text that an agent's program adds to a conversation, and that nobody said: reminders, the
// output of hooks (Tandem's own briefing too), and notices of interruptions and errors.
var injected = sync.OnceValue(func() *regexp.Regexp {
	const (
		tag = `(?:system[-_]reminder|task-notification|(?:local-)?command-\w+|bash-\w+|ide_\w+|[\w-]+-hook|` +
			`(?:environment|hook)_context)`
		element = `<` + tag + `>.*?(?:</` + tag + `>|\z)`
		notice  = `\A(?:This session is being continued from|\[Request interrupted|API Error:).*`
	)
	return regexp.MustCompile(`(?s)` + element + `|` + notice)
})

// words returns the message's text with what was injected removed, and with its secrets masked.
func (m Message) words() string {
	words := m.Text
	if m.Kind == Output {
		words = words[max(0, len(words)-maxMessage):] // a test run's verdict comes last
	} else {
		words = text.Clip(injected().ReplaceAllString(words, ""), maxMessage)
	}
	return strings.TrimSpace(secret.Mask(strings.ToValidUTF8(words, "")))
}

// Read finds the message's statements by the heuristic, with no model.
func (m Message) Read() classify.Reading {
	if m.Kind == Output {
		if !classify.RunsTests(m.Command) {
			return classify.Reading{}
		}
		return classify.ReadOutput(secret.Mask(m.Command), m.words())
	}
	reading := classify.Read(m.words())
	reading.Statements = reading.Statements[:min(len(reading.Statements), maxStatements)]
	return reading
}

// excerpt is as much of the message as a model is shown.
func (m Message) excerpt() string { return text.Clip(m.words(), maxExcerpt) }

// Rewinds reports whether the message is the command /rewind, which takes the conversation back to an earlier turn.
func (m Message) Rewinds() bool {
	words := strings.Fields(text.Clip(m.Text, 100))
	return m.Kind == Prompt && len(words) > 0 && strings.EqualFold(words[0], "/rewind")
}

// Task returns a title and a goal for an issue about a prompt. The title is empty for a message that describes no
// task, such as "yes", a slash command or a pasted log.
func (m Message) Task() (title, goal string) {
	if m.Kind != Prompt {
		return "", ""
	}
	words := m.words()
	if isSlashCommand(words) {
		return "", ""
	}
	title = strings.TrimRightFunc(classify.Opening(words), func(r rune) bool {
		return r == '.' || r == ':' || unicode.IsSpace(r)
	})
	return text.Clip(text.Line(title), maxTitle), text.Clip(text.Line(words), maxGoal)
}

// isSlashCommand tells "/compact now" from a prompt that starts with a path, such as "/etc/hosts is wrong".
func isSlashCommand(prompt string) bool {
	first, _, _ := strings.Cut(prompt, " ")
	return strings.HasPrefix(first, "/") && strings.Count(first, "/") == 1
}

// ID identifies a message within a conversation. It is the same whether the message came from a hook or a transcript.
func (m Message) ID(conversation string) string {
	return digest(conversation, string(m.Kind), strings.TrimSpace(m.Text))
}

// Origin returns the key under which words of a conversation are recorded. It lets a backfill see that a hook has
// recorded the same words already.
func Origin(conversation, words string) string { return "capture:" + digest(conversation, words) }

// Suggestions makes a suggested entry of each statement. The template gives the entries' other fields.
func Suggestions(conversation string, statements []classify.Statement, template journal.Entry) []journal.Entry {
	var entries []journal.Entry
	for _, s := range statements {
		entry := template
		entry.Type, entry.Text, entry.Confidence = s.Type, s.Text, s.Confidence
		entry.Suggested = true
		entry.Origin = cmp.Or(template.Origin, Origin(conversation, s.Text))
		entries = append(entries, entry)
	}
	return entries
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
