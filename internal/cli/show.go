package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) showCommand() *cobra.Command {
	var asTree bool
	cmd := &cobra.Command{
		Use:     "show [ID...]",
		Aliases: []string{"view", "get"},
		Short:   "Show issues in full, with their handoffs and timelines",
		Args:    cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			details, err := project.Issues().Show(ctx, args...)
			if err != nil {
				return err
			}
			if asTree {
				return a.emitTrees(ctx, project, details)
			}
			shown := make([]shownIssue, len(details))
			for i, d := range details {
				shown[i] = shownIssueOf(d)
			}
			return emitEach(a, shown, func(p *page, s shownIssue) { p.detail(&s.Detail, a.format) })
		}),
	}
	flags := cmd.Flags()
	flags.VarP(a.formatValue(), "format", "f", "text or json")
	choiceFlag(flags, &a.format, "long", "long", "", "show the whole timeline, however long")
	choiceFlag(flags, &a.format, "short", "short", "", "show one line")
	flags.BoolP("render-markdown", "m", false, "")
	hideFlags(flags, "render-markdown")
	flags.BoolVar(&asTree, "tree", false, "show everything below it, as td tree does")
	ignoreFlags(cmd, "children") // The children are always shown.
	return cmd
}

func (a *app) emitTrees(ctx context.Context, project *coord.Project, roots []coord.Detail) error {
	trees := make([]coord.Tree, len(roots))
	for i, root := range roots {
		tree, err := project.Issues().Tree(ctx, string(root.ID), 0)
		if err != nil {
			return err
		}
		trees[i] = tree
	}
	return emitEach(a, trees, (*page).tree)
}

// shownIssue is the JSON of td show. It repeats the fields that an issue's own JSON omits when they are empty, so
// that they are always present.
type shownIssue struct {
	coord.Detail
	Description string     `json:"description"`
	Acceptance  string     `json:"acceptance"`
	Labels      []string   `json:"labels"`
	Parent      todo.ID    `json:"parent_id"`
	RequestedBy session.ID `json:"review_requested_by_session"`
	ClosedBy    session.ID `json:"closed_by_session"`
}

func shownIssueOf(d coord.Detail) shownIssue {
	return shownIssue{
		Detail:      d,
		Description: d.Description,
		Acceptance:  d.Acceptance,
		Labels:      lists.NonNil(d.Labels),
		Parent:      d.Parent,
		RequestedBy: d.RequestedBy,
		ClosedBy:    d.ClosedBy,
	}
}

// issue prints an issue's own fields.
func (p *page) issue(i *todo.Issue) {
	p.heading("%s", p.wrap(string(i.ID)+": "+text.Line(i.Title), 0))
	p.put(plain, "Status: ")
	p.put(statusStyle(i.Status), string(i.Status))
	if i.Landing == todo.AwaitsLanding {
		p.put(yellow, " "+waitsToLand)
	}
	facts := fmt.Sprintf(" | Type: %s | Priority: %s", i.Type, i.Priority)
	if i.Points > 0 {
		facts += fmt.Sprintf(" | Points: %d", i.Points)
	}
	p.line("%s", facts)
	fields := []field{
		{"Labels", strings.Join(i.Labels, ", ")},
		{"Parent", string(i.Parent)},
		{"Sprint", i.Sprint},
		{"Touches", strings.Join(i.Touches, " ")},
		{"Pull request", i.PullRequest},
		{"External", strings.Join(i.External, " ")},
		{"Also known as", strings.Join(i.Aliases, " ")},
		{"Redirected to", string(i.RedirectTo)},
		{"Deferred until", string(i.DeferUntil)},
		{"Due", string(i.Due)},
		{"Workspace", string(i.Workspace)},
		{"Submitted", strings.TrimSpace(text.ShortCommit(i.Submission.Commit) + " " + i.Submission.Branch)},
		{"Landing", string(i.Landing)},
		{"Goal", i.Goal},
		{"Outcome", strings.TrimSuffix(string(i.OutcomeTag)+": "+i.Outcome, ": ")},
	}
	for _, f := range fields {
		if f.value != "" {
			p.indented(f.label+": ", f.value)
		}
	}
	for _, f := range []field{{"DESCRIPTION", i.Description}, {"ACCEPTANCE", i.Acceptance}} {
		if f.value != "" {
			p.heading("%s", f.label)
			p.indented("  ", f.value)
		}
	}
}

// detail prints an issue with its holder, handoff, timeline, files and related issues.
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
	p.handoffSection("Done", h.Done)
	p.handoffSection("Remaining", h.Remaining)
	p.handoffSection("Decisions", h.Decisions)
	p.handoffSection("Uncertain", h.Uncertain)
}

func (p *page) handoffSection(name string, items []string) {
	if len(items) > 0 {
		p.line("  %s:", name)
	}
	for _, item := range items {
		p.indented("    - ", item)
	}
}

// timeline prints an issue's entries. Unless whole is set, it prints only the latest, and leaves out handoffs
// and entries that were withdrawn.
func (p *page) timeline(entries []journal.Entry, whole bool) {
	const latest = 30
	entries = slices.DeleteFunc(slices.Clone(entries), func(e journal.Entry) bool {
		saysNothing := e.Type == journal.Opened && e.Text == ""
		onlyInWhole := e.Type == journal.HandedOff || !e.Stands()
		return saysNothing || (onlyInWhole && !whole)
	})
	if len(entries) == 0 {
		return
	}
	p.heading("TIMELINE")
	if earlier := len(entries) - latest; earlier > 0 && !whole {
		p.styledLine(faint, "  %d earlier (all of them: --long)", earlier)
		entries = entries[earlier:]
	}
	for _, e := range entries {
		label := fmt.Sprintf("  %s %s  ", e.At.Local().Format("Jan 02 15:04"), authorOf(e.Agent, e.Session))
		if p.width > 0 {
			p.indented(label, timelineText(e))
		} else {
			// Without a terminal the reader is probably an agent, which would pay in tokens for a deep indent.
			p.line("%s%s", label, strings.ReplaceAll(timelineText(e), "\n", "\n      "))
		}
	}
}

// authorOf names the author of an entry as news does. One from imported history has only the name that it came with.
func authorOf(agent session.Kind, id session.ID) string {
	if agent == "" {
		return string(id)
	}
	return fmt.Sprintf("%s (%s)", agent, id)
}

// timelineText is an entry's sentence, marked with its type where the sentence does not show it.
func timelineText(e journal.Entry) string {
	line := e.Sentence()
	if talk.Said(e.Type) && e.Type != journal.Progress {
		line = "[" + string(e.Type) + "] " + line
	}
	if e.Verdict.Independence != "" {
		verdict := string(e.Verdict.Independence) + " " + text.ShortCommit(e.Verdict.Commit)
		line += " (" + strings.TrimSpace(verdict) + ")"
	}
	if !e.Stands() {
		line = "(withdrawn) " + line
	}
	return line
}
