package tdq_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Each random query is drawn together with a plain Go function that says what it
// means, written without the package's parser, fields or compiler.
func TestQueriesAgreeWithAPlainEvaluator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := dice{T: t, project: &project{timelines: map[todo.ID][]journal.Entry{}, links: map[todo.ID][]todo.Link{}}}
		for n := range 1 + d.upTo(7) {
			d.addIssue(todo.ID(fmt.Sprintf("td-00000%d", n)))
		}
		for range 25 {
			c := d.disjunction(2)
			var want []todo.ID
			for _, issue := range d.issues {
				if c.holds(issue) {
					want = append(want, issue.ID)
				}
			}
			if got, err := d.find(c.source); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%s\ngot %v (%v), want %v", c.source, got, err, want)
			}
		}
	})
}

type condition struct {
	source string
	holds  func(*todo.Issue) bool
}

type dice struct {
	*rapid.T
	*project
}

func pick[V any](d dice, from ...V) V { return from[d.upTo(len(from)-1)] }

// upTo is even-handed, where rapid's own ranges favour their ends.
func (d dice) upTo(most int) int {
	return int(rapid.Uint64().Draw(d.T, "")*0x9e3779b97f4a7c15>>33) % (most + 1)
}

func (d dice) word() string {
	return pick(d, "auth", "oauth", "Auth", "2fa", "src/auth", "v1.2", "日本")
}

func (d dice) words() (words []string) {
	for range d.upTo(2) {
		words = append(words, d.word())
	}
	return words
}

func (d dice) moment() time.Time { return now().Add(-time.Duration(d.upTo(24*5)) * time.Hour) }

func (d dice) session() session.ID {
	return pick[session.ID](d, "", "ses_me", "ses_before", "ses_other")
}

func (d dice) anyCase(word string) string {
	return pick(d, word, strings.ToLower(word), strings.ToUpper(word))
}

func (d dice) addIssue(id todo.ID) {
	issue := &todo.Issue{
		ID: id, Title: d.word() + " " + d.word(), Description: strings.Join(d.words(), "\n"), Labels: d.words(),
		Status: pick(d, todo.Statuses()...), Type: pick(d, todo.Bug, todo.Epic), Priority: pick(d, todo.Priorities()...),
		Points: d.upTo(3), Rework: d.upTo(1) == 1, Claim: todo.Claim{Session: d.session()},
		UpdatedAt: d.moment(), ClosedAt: pick(d, time.Time{}, d.moment()), Due: pick(d, "", todo.DateOf(d.moment())),
	}
	if len(d.issues) > 0 {
		issue.Parent = pick(d, "", pick(d, d.issues...).ID)
		issue.DependsOn = pick(d, nil, []todo.ID{pick(d, d.issues...).ID})
	}
	for range d.upTo(4) {
		entry := journal.Entry{
			Type: pick(d, journal.Progress, journal.Decision, journal.Comment, journal.HandedOff),
			Text: d.word(), At: d.moment(), ReplacedBy: pick[journal.EntryID](d, "", "", "ev-1-9"),
		}
		if entry.Type == journal.HandedOff {
			entry.Handoff.Remaining = d.words()
		}
		d.timelines[id], issue.LastEntryAt = append(d.timelines[id], entry), entry.At
	}
	for _, path := range d.words() {
		d.links[id] = append(d.links[id], todo.Link{Path: path})
	}
	d.issues = append(d.issues, issue)
}

func (d dice) disjunction(depth int) condition {
	a := d.conjunction(depth)
	if d.upTo(2) > 0 {
		return a
	}
	b := d.disjunction(depth)
	return condition{a.source + pick(d, " OR ", " or ", "||") + b.source, func(i *todo.Issue) bool { return a.holds(i) || b.holds(i) }}
}

func (d dice) conjunction(depth int) condition {
	a := d.unary(depth)
	if d.upTo(2) > 0 {
		return a
	}
	b := d.conjunction(depth)
	return condition{a.source + pick(d, " AND ", " and ", "&&", "\n") + b.source, func(i *todo.Issue) bool { return a.holds(i) && b.holds(i) }}
}

func (d dice) unary(depth int) condition {
	switch roll := d.upTo(5); {
	case depth > 0 && roll == 1:
		c := d.unary(depth - 1)
		return condition{pick(d, "NOT ", "not ", "!", "-") + c.source, func(i *todo.Issue) bool { return !c.holds(i) }}
	case depth > 0 && roll == 2:
		c := d.disjunction(depth - 1)
		return condition{"(" + c.source + ")", c.holds}
	default:
		return pick(d, d.onWords, d.onText, d.onOrder, d.onRelations, d.onRecords)()
	}
}

func (d dice) onWords() condition {
	a, b := pick(d, todo.Statuses()...), pick(d, todo.Statuses()...)
	either := fmt.Sprintf("(%s, %s)", d.anyCase(string(a)), b)
	days := d.upTo(4)
	return pick(d,
		condition{d.anyCase("is") + "(" + string(a) + ")", func(i *todo.Issue) bool { return i.Status == a }},
		condition{d.anyCase("status") + pick(d, " IN ", " = ", ":") + either, func(i *todo.Issue) bool { return i.Status == a || i.Status == b }},
		condition{"status" + pick(d, " not in ", "!=") + either, func(i *todo.Issue) bool { return i.Status != a && i.Status != b }},
		condition{"assignee = @me", func(i *todo.Issue) bool { return i.Claim.Session == "ses_me" || i.Claim.Session == "ses_before" }},
		condition{"assignee != ses_other", func(i *todo.Issue) bool { return i.Claim.Session != "ses_other" }},
		condition{"has(points)", func(i *todo.Issue) bool { return i.Points > 0 }},
		condition{"labels = EMPTY", func(i *todo.Issue) bool { return len(i.Labels) == 0 }},
		condition{"closed != null", func(i *todo.Issue) bool { return !i.ClosedAt.IsZero() }},
		condition{"rework()", func(i *todo.Issue) bool { return i.Rework && (i.Status == todo.Open || i.Status == todo.InProgress) }},
		condition{fmt.Sprintf("stale(%d)", days), func(i *todo.Issue) bool {
			limit := now().AddDate(0, 0, -days)
			return i.Status != todo.Closed && !i.UpdatedAt.After(limit) && !i.LastEntryAt.After(limit)
		}},
	)
}

func mentions(word string, texts ...string) bool {
	return strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(word))
}

func (d dice) onText() condition {
	a, b := d.word(), d.word()
	typed := pick(d, a, `"`+a+`"`, "'"+a+"'")
	labelled := func(i *todo.Issue, label string) bool {
		return slices.ContainsFunc(i.Labels, func(l string) bool { return strings.EqualFold(l, label) })
	}
	return pick(d,
		condition{typed, func(i *todo.Issue) bool { return mentions(a, i.Title, i.Description) }},
		condition{"title ~ " + typed, func(i *todo.Issue) bool { return mentions(a, i.Title) }},
		condition{"description !~ " + typed, func(i *todo.Issue) bool { return !mentions(a, i.Description) }},
		condition{"description = " + typed, func(i *todo.Issue) bool { return i.Description == a }},
		condition{pick(d, "labels = "+typed, "label("+typed+")"), func(i *todo.Issue) bool { return labelled(i, a) }},
		condition{"labels != " + typed, func(i *todo.Issue) bool { return !labelled(i, a) }},
		condition{"any(labels, " + a + "," + b + ")", func(i *todo.Issue) bool { return labelled(i, a) || labelled(i, b) }},
		condition{"all(labels, " + a + "," + b + ")", func(i *todo.Issue) bool { return mentions(a, i.Labels...) && mentions(b, i.Labels...) }},
		condition{"none(title, " + a + "," + b + ")", func(i *todo.Issue) bool { return !mentions(a, i.Title) && !mentions(b, i.Title) }},
	)
}

func (d dice) onOrder() condition {
	op := pick(d, "=", "!=", "<", "<=", ">", ">=")
	holds := func(order int) bool { return strings.Contains(op, "<=>"[order+1:order+2]) != (op == "!=") }
	n := d.upTo(4)
	day := todo.DateOf(now().AddDate(0, 0, -n))
	typedDay := pick(d, string(day), fmt.Sprintf("-%dd", n))
	onDay := func(own todo.Date, set bool) bool { return set && holds(cmp.Compare(own, day)) || !set && op == "!=" }
	return pick(d,
		condition{fmt.Sprint("points ", op, n), func(i *todo.Issue) bool { return holds(cmp.Compare(i.Points, n)) }},
		condition{fmt.Sprint("priority", op, pick(d, "P", "p", ""), n), func(i *todo.Issue) bool { return holds(cmp.Compare(int(i.Priority[1]-'0'), n)) }},
		condition{"closed " + op + typedDay, func(i *todo.Issue) bool { return onDay(todo.DateOf(i.ClosedAt), !i.ClosedAt.IsZero()) }},
		condition{"due " + op + typedDay, func(i *todo.Issue) bool { return onDay(i.Due, i.Due != "") }},
		condition{fmt.Sprintf("updated %s -%dh", op, 12*n), func(i *todo.Issue) bool {
			return holds(i.UpdatedAt.Compare(now().Add(-time.Duration(12*n) * time.Hour)))
		}},
	)
}

func (d dice) onRelations() condition {
	other := pick(d, d.issues...)
	id := pick(d, string(other.ID), other.ID.Digits())
	var below func(*todo.Issue) bool
	below = func(i *todo.Issue) bool { return i.Parent == other.ID || i.Parent != "" && below(d.Issue(i.Parent)) }
	return pick(d,
		condition{"child_of(" + id + ")", func(i *todo.Issue) bool { return i.Parent == other.ID }},
		condition{"descendant_of(" + id + ")", below},
		condition{"epic = " + id, func(i *todo.Issue) bool { return other.Type == todo.Epic && below(i) }},
		condition{pick(d, "blocks("+id+")", "dep.blocks = "+id), func(i *todo.Issue) bool { return slices.Contains(other.DependsOn, i.ID) }},
		condition{pick(d, "blocked_by("+id+")", "dep.depends_on = "+id), func(i *todo.Issue) bool { return slices.Contains(i.DependsOn, other.ID) }},
		condition{"is_ready()", func(i *todo.Issue) bool {
			return len(i.DependsOn) == 0 || d.Issue(i.DependsOn[0]).Status == todo.Closed
		}},
	)
}

func (d dice) onRecords() condition {
	word := d.word()
	someEntry := func(holds func(journal.Entry) bool, types ...journal.Type) func(*todo.Issue) bool {
		return func(i *todo.Issue) bool {
			return slices.ContainsFunc(d.timelines[i.ID], func(e journal.Entry) bool {
				return e.ReplacedBy == "" && slices.Contains(types, e.Type) && holds(e)
			})
		}
	}
	says := func(e journal.Entry) bool { return mentions(word, e.Text) }
	return pick(d,
		condition{"log.message ~ " + word, someEntry(says, journal.Progress, journal.Decision)},
		condition{"log.type != decision", someEntry(func(journal.Entry) bool { return true }, journal.Progress)},
		condition{"comment.text ~ " + word, someEntry(says, journal.Comment)},
		condition{"comment.created >= yesterday", someEntry(func(e journal.Entry) bool { return todo.DateOf(e.At) >= "2027-03-09" }, journal.Comment)},
		condition{"handoff.remaining ~ " + word, func(i *todo.Issue) bool {
			var remaining []string
			for _, e := range d.timelines[i.ID] {
				if e.Type == journal.HandedOff && e.ReplacedBy == "" {
					remaining = e.Handoff.Remaining
				}
			}
			return mentions(word, remaining...)
		}},
		condition{"linked_to(" + word + ")", func(i *todo.Issue) bool {
			return slices.ContainsFunc(d.links[i.ID], func(l todo.Link) bool { return mentions(word, l.Path) })
		}},
	)
}
