package git

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
)

// Message is a commit's message, taken apart as git does it.
type Message struct {
	Subject string
	// Body is the text between the subject and the trailers.
	Body string
	// Trailers has one line for each, such as "Signed-off-by: A <a@example.com>".
	Trailers []string
}

// Messages reads the messages of the commits, in the order given.
func (r *Repo) Messages(ctx context.Context, commits []Commit) ([]Message, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	var hashes strings.Builder
	for _, commit := range commits {
		hashes.WriteString(commit.Hash + "\n")
	}
	const format = "--format=%s%x00%b%x00%(trailers)%x00%(trailers:only)%x00%(trailers:only,unfold)%x00"
	const fieldCount = 5
	git := r.shared().inUTF8().reading(hashes.String())
	out, err := git.output(ctx, "rev-list", "--no-walk=unsorted", "--no-commit-header", format, "--stdin")
	if err != nil {
		return nil, err
	}
	var messages []Message
	for fields := range slices.Chunk(strings.Split(out, "\x00"), fieldCount) {
		if len(fields) < fieldCount {
			break // the newline after the last commit
		}
		subject, body, lastParagraph, folded, unfolded := fields[0], fields[1], fields[2], fields[3], fields[4]
		// Git lets other lines, such as "(cherry picked from ...)", stand among
		// trailers. A paragraph that has any stays in the body too.
		if lineCount(lastParagraph) == lineCount(folded) {
			body = strings.TrimSuffix(strings.TrimSpace(body), strings.TrimSpace(lastParagraph))
		}
		messages = append(messages, Message{
			Subject:  strings.TrimSpace(subject),
			Body:     strings.TrimSpace(body),
			Trailers: strings.FieldsFunc(unfolded, func(r rune) bool { return r == '\n' }),
		})
	}
	return messages, nil
}

func lineCount(text string) int { return strings.Count(strings.TrimSpace(text), "\n") + 1 }

// String joins the parts into a message.
func (m Message) String() string {
	paragraphs := []string{m.Subject, m.Body, strings.Join(m.Trailers, "\n")}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
}

// MergeMessage is the message of the commit that merges an issue's work.
func MergeMessage(issue, title string) Message {
	return Message{Subject: "Merge " + issue + ": " + text.Line(title), Trailers: []string{issueTrailer(issue)}}
}

// SquashMessage is the message of one commit that stands for several, which are
// given oldest first. It lists them with their bodies, and ends with their trailers.
func SquashMessage(issue, title string, squashed []Message) Message {
	message := Message{Subject: text.Line(title)}
	if misreadSubject().MatchString(message.Subject) {
		message.Subject = issue + ": " + message.Subject
	}
	var body strings.Builder
	for _, m := range squashed {
		body.WriteString("* " + text.Line(m.Subject) + "\n")
		if m.Body != "" {
			body.WriteString("\n" + indent(text.Safe(m.Body)) + "\n\n")
		}
		for _, trailer := range m.Trailers {
			message.addTrailer(text.Line(trailer))
		}
	}
	message.Body = strings.TrimSpace(body.String())
	message.addTrailer(issueTrailer(issue))
	return message
}

// misreadSubject matches a line that git takes for the start of a patch, after which
// it sees no trailers, or that other tools take for a trailer such as Signed-off-by.
func misreadSubject() *regexp.Regexp { return regexp.MustCompile(`(?i)^(---|[\w-]+-by\s*:)`) }

func issueTrailer(issue string) string { return "Issue: " + issue }

func (m *Message) addTrailer(trailer string) {
	if !slices.Contains(m.Trailers, trailer) {
		m.Trailers = append(m.Trailers, trailer)
	}
}

// indent sets a body off under its subject. That also keeps a line of "---" in it
// from ending the message, as far as `git interpret-trailers` is concerned.
func indent(body string) string {
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = "  " + line
		}
	}
	return strings.Join(lines, "\n")
}
