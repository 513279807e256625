package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// questionsOf lists an issue's open questions, and then its open blockers.
func (p *projectState) questionsOf(id todo.ID) []coord.Question {
	var open []coord.Question
	for _, q := range p.overview.Questions {
		if q.Issue == id {
			open = append(open, q)
		}
	}
	return open
}

func (p *projectState) countOpen(kind journal.Type) (count int) {
	for _, q := range p.overview.Questions {
		if q.Type == kind {
			count++
		}
	}
	return count
}

// questionMark is "? question" or "? blocker".
func questionMark(kind journal.Type) span { return bold.with(entryStyle(kind)).textf("? %s", kind) }

func questionRow(q coord.Question, width int) line {
	return joined(" ", idSpan(q.Issue), questionMark(q.Type), plain.text(text.Line(clipToCells(q.Text, width))))
}

// writeOpenQuestions writes, whole, what in an issue's timeline waits for a person.
func (p *projectState) writeOpenQuestions(doc *document, detail *coord.Detail) {
	waits := func(e journal.Entry) bool { return e.Open && e.Stands() }
	if detail.Status == todo.Closed || !slices.ContainsFunc(detail.Timeline, waits) {
		return
	}
	doc.heading("WAITS FOR AN ANSWER", keyHints("A", "answers")...)
	for _, e := range detail.Timeline {
		if waits(e) {
			doc.add(dotted(questionMark(e.Type), p.author(&e), faint.textf("%s ago", p.ago(e.At)))...)
			doc.wrap(line{spaces(2)}, plain.text(e.Sentence()))
		}
	}
}

// answer opens a form for what is open on the selected issue. If nothing is, it offers all that is open.
func (m *model) answer() {
	if open := m.questionsOf(m.selectedID()); len(open) > 0 {
		m.answerAll(open)
		return
	}
	all := m.overview.Questions
	if len(all) == 0 {
		m.say(faint.text("No question or blocker is open."))
		return
	}
	choices := &menu{title: "Questions and blockers"}
	for _, q := range all {
		choices.options = append(choices.options, questionRow(q, maxDialogWidth))
	}
	choices.pick = func(n int) tea.Cmd {
		// An answer may have come from elsewhere while the menu was open.
		if open := m.questionsOf(all[n].Issue); len(open) > 0 {
			m.answerAll(open)
		} else {
			m.say(faint.textf("Nothing is open on %s any more.", all[n].Issue))
		}
		return nil
	}
	m.openDialog(choices)
}

// answerAll opens one form for all that is open on one issue, since that is what an answer replies to.
func (m *model) answerAll(open []coord.Question) {
	id := string(open[0].Issue)
	var asked []string
	for _, q := range open {
		asked = append(asked, fmt.Sprintf("%s, %s ago:\n%s", q.Author, m.ago(q.At), clipToCells(q.Text, 2000)))
	}
	reply := newLongField("Answer", "", "the agent hears it with its next step")
	f := &form{
		title: "Answer " + id + " " + text.Line(open[0].Title), intro: plain.text(strings.Join(asked, "\n")),
		verb: "send", fields: []field{reply},
	}
	f.action = func() action {
		words := reply.value()
		return action{"Answering " + id, func(ctx context.Context) (string, error) {
			answered, err := m.project.Questions().Answer(ctx, id, words)
			if answered.Unblocked {
				return fmt.Sprintf("Answered %s, which is %s again", id, asWords(answered.Status)), err
			}
			return "Answered " + id, err
		}}
	}
	m.openDialog(f)
}
