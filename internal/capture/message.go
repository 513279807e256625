// Package capture turns what people, agents and test runs say into statements
// for the journal. It sifts messages, reads transcripts and keeps the queue;
// writing the entries is coord's.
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
	maxStatements = 8        // from one message
	maxTitle      = 80
	maxGoal       = 400
)

// Message is one turn of a conversation.
type Message struct {
	Kind Kind
	Text string
	// Command is the shell command that printed an Output.
	Command string
	At      time.Time
}

// injected matches what a host adds to a conversation, Tandem's own briefing included.
var injected = sync.OnceValue(func() *regexp.Regexp {
	const tag = `(?:system[-_]reminder|task-notification|(?:local-)?command-\w+|bash-\w+|ide_\w+|[\w-]+-hook|(?:environment|hook)_context)`
	return regexp.MustCompile(`(?s)<` + tag + `>.*?(?:</` + tag + `>|\z)|\A(?:This session is being continued from|\[Request interrupted|API Error:).*`)
})

// words is the message without what the host injected, and with its secrets masked.
func (m Message) words() string {
	words := m.Text
	if m.Kind == Output {
		words = words[max(0, len(words)-maxMessage):] // a test run's verdict comes last
	} else {
		words = text.Clip(injected().ReplaceAllString(words, ""), maxMessage)
	}
	return strings.TrimSpace(secret.Mask(strings.ToValidUTF8(words, "")))
}

// Read applies the heuristic.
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

// Rewinds reports whether the message takes the conversation back.
func (m Message) Rewinds() bool {
	words := strings.Fields(text.Clip(m.Text, 100))
	return m.Kind == Prompt && len(words) > 0 && strings.EqualFold(words[0], "/rewind")
}

// Task words a prompt as an issue. The title is empty for "yes", a slash command or a pasted log.
func (m Message) Task() (title, goal string) {
	if m.Kind != Prompt {
		return "", ""
	}
	words := m.words()
	if first, _, _ := strings.Cut(words, " "); strings.HasPrefix(first, "/") && strings.Count(first, "/") == 1 {
		return "", ""
	}
	title = strings.TrimRightFunc(classify.Opening(words), func(r rune) bool { return r == '.' || r == ':' || unicode.IsSpace(r) })
	return text.Clip(text.Line(title), maxTitle), text.Clip(text.Line(words), maxGoal)
}

// ID is the same for a message whether a hook or a transcript brought it.
func (m Message) ID(conversation string) string {
	return digest(conversation, string(m.Kind), strings.TrimSpace(m.Text))
}

// Origin names some words of a conversation, so that no route records them twice.
func Origin(conversation, words string) string { return "capture:" + digest(conversation, words) }

// Suggestions makes an entry like the one given of each statement.
func Suggestions(conversation string, statements []classify.Statement, like journal.Entry) []journal.Entry {
	var entries []journal.Entry
	for _, s := range statements {
		entry := like
		entry.Type, entry.Text, entry.Confidence, entry.Suggested = s.Type, s.Text, s.Confidence, true
		entry.Origin = cmp.Or(like.Origin, Origin(conversation, s.Text))
		entries = append(entries, entry)
	}
	return entries
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
