package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) showCommand() *cobra.Command {
	var asTree bool
	cmd := &cobra.Command{
		Use: "show [ID...]", Aliases: []string{"view", "get"}, Short: "Show issues in full, with their handoffs and timelines", Args: cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			details, err := p.Issues().Show(ctx, args...)
			if err != nil {
				return err
			}
			if asTree {
				return a.emitTrees(ctx, p, details)
			}
			shown := make([]shownIssue, len(details))
			for i, d := range details {
				shown[i] = shownIssue{d, d.Description, d.Acceptance, orEmpty(d.Labels), d.Parent, d.RequestedBy, d.ClosedBy}
			}
			return emitEach(a, shown, func(p *page, s shownIssue) { p.detail(&s.Detail, a.format) })
		}),
	}
	flags := cmd.Flags()
	flags.VarP(a.formatValue(), "format", "f", "text or json")
	choice(flags, &a.format, "long", "long", "", "show the whole timeline, however long")
	choice(flags, &a.format, "short", "short", "", "show one line")
	flags.BoolP("render-markdown", "m", false, "")
	hide(flags, "render-markdown")
	flags.BoolVar(&asTree, "tree", false, "show everything below it, as td tree does")
	tolerate(cmd, "children") // they are always shown
	return cmd
}

func (a *app) emitTrees(ctx context.Context, p *coord.Project, roots []coord.Detail) (err error) {
	trees := make([]coord.Tree, len(roots))
	for i := range roots {
		if trees[i], err = p.Issues().Tree(ctx, string(roots[i].ID), 0); err != nil {
			return err
		}
	}
	return emitEach(a, trees, (*page).tree)
}

// shownIssue has, even when they are empty, the fields that lists leave out.
type shownIssue struct {
	coord.Detail
	Description string     `json:"description"`
	Acceptance  string     `json:"acceptance"`
	Labels      []string   `json:"labels"`
	Parent      todo.ID    `json:"parent_id"`
	RequestedBy session.ID `json:"review_requested_by_session"`
	ClosedBy    session.ID `json:"closed_by_session"`
}

// issue prints an issue's own fields.
func (p *page) issue(i *todo.Issue) {
	p.heading("%s", p.wrap(string(i.ID)+": "+text.Line(i.Title), 0))
	p.put(plain, "Status: ")
	p.put(statusTone(i.Status), string(i.Status))
	facts := fmt.Sprintf(" | Type: %s | Priority: %s", i.Type, i.Priority)
	if i.Points > 0 {
		facts += fmt.Sprintf(" | Points: %d", i.Points)
	}
	p.line("%s", facts)
	for _, field := range [][2]string{
		{"Labels", strings.Join(i.Labels, ", ")}, {"Parent", string(i.Parent)}, {"Sprint", i.Sprint},
		{"Touches", strings.Join(i.Touches, " ")}, {"External", strings.Join(i.External, " ")},
		{"Also known as", strings.Join(i.Aliases, " ")}, {"Redirected to", string(i.RedirectTo)},
		{"Deferred until", string(i.DeferUntil)}, {"Due", string(i.Due)}, {"Workspace", string(i.Workspace)},
		{"Submitted", strings.TrimSpace(text.ShortCommit(i.Submission.Commit) + " " + i.Submission.Branch)},
		{"Landing", string(i.Landing)}, {"Goal", i.Goal},
		{"Outcome", strings.TrimSuffix(string(i.OutcomeTag)+": "+i.Outcome, ": ")},
	} {
		if field[1] != "" {
			p.indented(field[0]+": ", field[1])
		}
	}
	for _, long := range [][2]string{{"DESCRIPTION", i.Description}, {"ACCEPTANCE", i.Acceptance}} {
		if long[1] != "" {
			p.heading("%s", long[0])
			p.indented("  ", long[1])
		}
	}
}

func (p *page) detail(d *coord.Detail, format string) {
	if format == "short" {
		p.issues("", []todo.Issue{d.Issue})
		return
	}
	p.issue(&d.Issue)
	if h := d.Holder; h != nil {
		p.heading("HOLDER")
		p.sessions("  ", []coord.SessionInfo{*h})
	}
	if d.Handoff != nil {
		p.handoff(d.Handoff)
	}
	p.timeline(d.Timeline, format == "long")
	if len(d.Files) > 0 {
		p.heading("LINKED FILES")
		for _, link := range d.Files {
			p.line("  %s (%s)", link.Path, link.Role)
		}
	}
	p.briefs("DEPENDS ON", d.Dependencies)
	p.briefs("BLOCKS", d.Dependents)
	p.briefs("CHILDREN", d.Children)
}

func (p *page) handoff(h *coord.HandoffRecord) {
	p.heading("HANDOFF (%s, %s)", h.Session, ago(h.At))
	if h.Note != "" {
		p.indented("  ", h.Note)
	}
	for _, section := range []struct {
		name  string
		items []string
	}{{"Done", h.Done}, {"Remaining", h.Remaining}, {"Decisions", h.Decisions}, {"Uncertain", h.Uncertain}} {
		if len(section.items) > 0 {
			p.line("  %s:", section.name)
		}
		for _, item := range section.items {
			p.indented("    - ", item)
		}
	}
}

func (p *page) timeline(entries []journal.Entry, whole bool) {
	const latest = 30
	entries = slices.DeleteFunc(slices.Clone(entries), func(e journal.Entry) bool {
		return e.Type == journal.Opened && e.Text == "" || !whole && (e.Type == journal.HandedOff || !e.Stands())
	})
	if len(entries) == 0 {
		return
	}
	p.heading("TIMELINE")
	if earlier := len(entries) - latest; earlier > 0 && !whole {
		p.toned(faint, "  %d earlier (all of them: --long)", earlier)
		entries = entries[earlier:]
	}
	for _, e := range entries {
		said := e.Sentence()
		if e.Type.Stated() && e.Type != journal.Progress || e.Type == journal.Comment || e.Type == journal.HandedOff {
			said = "[" + string(e.Type) + "] " + said
		}
		if e.Verdict.Independence != "" {
			said += fmt.Sprintf(" (%s)", strings.TrimSpace(string(e.Verdict.Independence)+" "+text.ShortCommit(e.Verdict.Commit)))
		}
		if !e.Stands() {
			said = "(withdrawn) " + said
		}
		lead := fmt.Sprintf("  %s %s  ", e.At.Local().Format("Jan 02 15:04"), e.Session)
		if p.width > 0 {
			p.indented(lead, said)
		} else { // a program reads it, and pays for every space
			p.line("%s%s", lead, strings.ReplaceAll(said, "\n", "\n      "))
		}
	}
}

func (p *page) briefs(heading string, briefs []coord.Brief) {
	if len(briefs) == 0 {
		return
	}
	p.heading("%s", heading)
	issues := make([]todo.Issue, len(briefs))
	for i, b := range briefs {
		issues[i] = todo.Issue{ID: b.ID, Title: b.Title, Status: b.Status, Type: b.Type, Priority: b.Priority}
	}
	p.issues("  ", issues)
}
