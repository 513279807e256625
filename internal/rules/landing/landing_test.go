package landing

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tandem/tandem/todo"
)

// In these tests a commit's first letter names the issue that it was made for: a1
// is A's. A commit that starts with p is a person's, and the base is "base".

// graphOf reads commits with their parents, as in "a1:base b1:a1 b2:b1,c1".
func graphOf(text string) Graph {
	graph := Graph{}
	for entry := range strings.FieldsSeq(text) {
		commit, parents, _ := strings.Cut(entry, ":")
		graph[commit] = strings.FieldsFunc(parents, func(r rune) bool { return r == ',' })
	}
	return graph
}

func set(commits string) Set { return SetOf(strings.Fields(commits)...) }

// submitted is a submission whose diff shows some commits, of which the last is its tip.
func submitted(issue todo.ID, state State, shown string) Submission {
	commits := strings.Fields(shown)
	return Submission{Issue: issue, Commit: commits[len(commits)-1], Shown: set(shown), State: state}
}

func approvedByAuthorOf(owner todo.ID, s Submission) Submission {
	s.ApproverImplements = []todo.ID{owner}
	return s
}

// factsForB describes the work of issue B, whose tip is the graph's last commit.
func factsForB(graph string, issues map[todo.ID]Issue, submissions []Submission) Facts {
	entries := strings.Fields(graph)
	tip, _, _ := strings.Cut(entries[len(entries)-1], ":")
	f := Facts{Issue: "B", Commit: tip, Graph: graphOf(graph), Owners: map[string]todo.ID{}, Issues: issues, Submissions: submissions}
	for commit := range f.Graph {
		if commit[0] != 'p' {
			f.Owners[commit] = todo.ID(strings.ToUpper(commit[:1]))
		}
	}
	return f
}

const stack = "a1:base b1:a1"

func finishedA() map[todo.ID]Issue { return map[todo.ID]Issue{"A": {Finished: true}} }

func TestDecide(t *testing.T) {
	onlyB1 := submitted("B", Approved, "b1")
	adopting := submitted("B", Approved, "a1 b1")
	carriesA := Decision{Carried: []todo.ID{"A"}}
	needsA := Decision{Obstacle: NeedsApproval, Other: "A", Commit: "a1"}
	unreviewedA := Decision{Obstacle: Unreviewed, Other: "A", Commit: "a1"}
	waitsForA := map[todo.ID]Issue{"B": {WaitsFor: []todo.ID{"A"}}}

	for name, c := range map[string]struct {
		graph       string
		issues      map[todo.ID]Issue
		submissions []Submission
		want        Decision
	}{
		"its own approved commits": {graph: "b1:base b2:b1", submissions: []Submission{submitted("B", Approved, "b1 b2")}},
		"its own rejected commit, mended by a later one": {
			graph: "b1:base b2:b1", submissions: []Submission{submitted("B", Unapproved, "b1"), submitted("B", Approved, "b1 b2")},
		},
		"its own earlier squash": {graph: "b1:base b2:b1", submissions: []Submission{submitted("B", InBase, "b1"), submitted("B", Approved, "b2")}},
		"not approved": {
			graph: "b1:base", submissions: []Submission{submitted("B", Unapproved, "b1")},
			want: Decision{Obstacle: Unreviewed, Other: "B", Commit: "b1"},
		},
		"on a commit that the base has dropped": {
			graph: "p1:base b1:p1", submissions: []Submission{onlyB1}, want: Decision{Obstacle: Unreviewed, Commit: "p1"},
		},
		"on a dropped commit that its diff shows": {graph: "p1:base b1:p1", submissions: []Submission{submitted("B", Approved, "p1 b1")}},

		"on approved work":    {graph: stack, submissions: []Submission{submitted("A", Approved, "a1"), onlyB1}, want: carriesA},
		"on work in review":   {graph: stack, submissions: []Submission{submitted("A", Unapproved, "a1"), onlyB1}, want: needsA},
		"on unsubmitted work": {graph: stack, submissions: []Submission{adopting}, want: needsA},
		"on squashed work":    {graph: stack, issues: finishedA(), submissions: []Submission{submitted("A", InBase, "a1"), onlyB1}},
		"on a part of squashed work": {
			graph: stack, issues: finishedA(), submissions: []Submission{submitted("A", InBase, "a1 a2"), onlyB1},
		},
		"on a part of approved work": {
			graph: stack, submissions: []Submission{submitted("A", Approved, "a1 a2"), onlyB1},
			want: Decision{Obstacle: LandsFirst, Other: "A", Commit: "a1"},
		},
		"on a rejected commit whose replacement is approved": {
			graph: stack, submissions: []Submission{submitted("A", Unapproved, "a1"), submitted("A", Approved, "a9"), onlyB1}, want: needsA,
		},
		"on a rejected commit whose replacement has landed": {
			graph: stack, issues: finishedA(), submissions: []Submission{submitted("A", Unapproved, "a1"), onlyB1}, want: unreviewedA,
		},
		"on landed work that the base has lost": {
			graph: stack, issues: finishedA(), submissions: []Submission{submitted("A", LandedBefore, "a1"), onlyB1}, want: carriesA,
		},
		"on a part of landed work that the base has lost": {
			graph: stack, issues: finishedA(), submissions: []Submission{submitted("A", LandedBefore, "a1 a2"), onlyB1}, want: unreviewedA,
		},
		"on a squash that rests on a dropped commit": {
			graph: "p1:base a1:p1 b1:a1", issues: finishedA(), submissions: []Submission{submitted("A", InBase, "a1"), onlyB1},
			want: Decision{Obstacle: Unreviewed, Commit: "p1"},
		},
		"a third issue's approval is not the owner's": {
			graph: "a1:base c1:a1 b1:c1", submissions: []Submission{submitted("C", Approved, "a1 c1"), onlyB1}, want: needsA,
		},
		"two issues whose commits alternate": {
			graph: "b1:base a1:b1 b2:a1", submissions: []Submission{submitted("A", Approved, "a1 b2"), submitted("B", Approved, "b1 a1 b2")},
			want: carriesA,
		},

		"adopting what a finished issue left": {graph: stack, issues: finishedA(), submissions: []Submission{adopting}},
		"adopting on its author's approval": {
			graph: stack, issues: finishedA(), submissions: []Submission{approvedByAuthorOf("A", adopting)},
			want: Decision{Obstacle: SelfApproved, Other: "A", Commit: "a1"},
		},
		"approved by the author of work below, which has its own approval": {
			graph: stack, submissions: []Submission{submitted("A", Approved, "a1"), approvedByAuthorOf("A", adopting)}, want: carriesA,
		},

		"a dependency elsewhere": {
			graph: "b1:base", issues: waitsForA, submissions: []Submission{onlyB1}, want: Decision{Obstacle: Dependency, Other: "A"},
		},
		"a dependency that comes along": {
			graph: stack, issues: waitsForA, submissions: []Submission{submitted("A", Approved, "a1"), onlyB1}, want: carriesA,
		},
		"a dependency of what comes along": {
			graph: stack, issues: map[todo.ID]Issue{"A": {WaitsFor: []todo.ID{"C"}}},
			submissions: []Submission{submitted("A", Approved, "a1"), onlyB1}, want: Decision{Obstacle: Dependency, Other: "C"},
		},
		"the obstacle that will last is the one reported": {
			graph: "p1:base a1:p1 b1:a1", issues: waitsForA, submissions: []Submission{submitted("A", Unapproved, "a1"), onlyB1},
			want: Decision{Obstacle: Unreviewed, Commit: "p1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := Decide(factsForB(c.graph, c.issues, c.submissions)); !reflect.DeepEqual(got, c.want) {
				t.Errorf("decided %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestWorkThatTheBaseHasStillWaitsForItsDependencies(t *testing.T) {
	f := Facts{Issue: "B", Commit: "b1", Issues: map[todo.ID]Issue{"B": {WaitsFor: []todo.ID{"A"}}}}
	if got := Decide(f); got.Obstacle != Dependency {
		t.Errorf("decided %+v", got)
	}
}

func TestToShow(t *testing.T) {
	for name, c := range map[string]struct {
		graph         string
		issues        map[todo.ID]Issue
		submissions   []Submission
		unpushed      string
		want, beneath string
	}{
		"on an unpushed commit":       {graph: "p1:base b1:p1", unpushed: "p1", want: "b1", beneath: "p1"},
		"its own, on the local base":  {graph: "b1:base b2:b1", unpushed: "b1", want: "b1 b2", beneath: "base"},
		"its own commits":             {graph: "b1:base b2:b1", want: "b1 b2", beneath: "base"},
		"from the start of history":   {graph: "b1:", want: "b1"},
		"its own rejected commit":     {graph: "b1:base b2:b1", submissions: []Submission{submitted("B", Unapproved, "b1")}, want: "b1 b2", beneath: "base"},
		"after its own squash":        {graph: "b1:base b2:b1", submissions: []Submission{submitted("B", InBase, "b1")}, want: "b2", beneath: "b1"},
		"after the base lost it":      {graph: "b1:base b2:b1", submissions: []Submission{submitted("B", LandedBefore, "b1")}, want: "b1 b2", beneath: "base"},
		"on a submission":             {graph: stack, submissions: []Submission{submitted("A", Unapproved, "a1")}, want: "b1", beneath: "a1"},
		"on a part of a submission":   {graph: stack, submissions: []Submission{submitted("A", Approved, "a1 a2")}, want: "b1", beneath: "a1"},
		"on unsubmitted work":         {graph: stack, want: "a1 b1", beneath: "base"},
		"on abandoned work":           {graph: stack, issues: finishedA(), submissions: []Submission{submitted("A", Unapproved, "a1")}, want: "a1 b1", beneath: "base"},
		"a commit another also shows": {graph: stack, issues: finishedA(), submissions: []Submission{submitted("C", Unapproved, "a1 c1")}, want: "a1 b1", beneath: "base"},
		"its commit in another's diff": {
			graph: "b1:base b2:b1", submissions: []Submission{submitted("A", Approved, "b1 a1")}, want: "b1 b2", beneath: "base",
		},
		"at the same commit as another": {graph: "a1:base", submissions: []Submission{submitted("A", Unapproved, "a1")}, want: "a1", beneath: "base"},
		"a merged submission": {
			graph: "a1:old b1:base b2:b1,a1", submissions: []Submission{submitted("A", Unapproved, "a1")}, want: "b1 b2", beneath: "a1 base",
		},
		"another's commit on top of its own": {
			graph: "b1:base a1:b1 b2:a1", submissions: []Submission{submitted("A", Unapproved, "a1")}, want: "a1 b1 b2", beneath: "base",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := factsForB(c.graph, c.issues, c.submissions)
			f.Unpushed = set(c.unpushed)
			shown := ToShow(f)
			if !reflect.DeepEqual(shown, set(c.want)) {
				t.Errorf("shows %v, want %s", shown.Sorted(), c.want)
			}
			if got := strings.Join(f.Graph.Beneath(shown), " "); got != c.beneath {
				t.Errorf("rests on %q, want %q", got, c.beneath)
			}
		})
	}
}

func TestOwnerOf(t *testing.T) {
	x := set("x")
	for name, c := range map[string]struct {
		mine   Branch
		others []Branch
		want   todo.ID
	}{
		"nobody else":                           {want: "B"},
		"made here, and merged there":           {mine: Branch{Made: x}, others: []Branch{{Issue: "A", Gained: x}}, want: "B"},
		"made there, and fast-forwarded to":     {mine: Branch{Gained: x}, others: []Branch{{Issue: "A", Made: x}}, want: "A"},
		"no reflog, and only they gained it":    {others: []Branch{{Issue: "A", Gained: x}}, want: "A"},
		"no reflog, and both gained it":         {mine: Branch{Gained: x}, others: []Branch{{Issue: "A", Gained: x}}, want: "B"},
		"its maker, not one who merged it":      {others: []Branch{{Issue: "A", Gained: x}, {Issue: "C", Made: x}}, want: "C"},
		"one worktree, during my turn":          {mine: Branch{Made: x, Gained: x}, others: []Branch{{Issue: "A", Shared: true, Made: x, Gained: x}}, want: "B"},
		"one worktree, during theirs":           {mine: Branch{Made: x}, others: []Branch{{Issue: "A", Shared: true, Made: x, Gained: x}}, want: "A"},
		"one worktree, before either was begun": {mine: Branch{Made: x}, others: []Branch{{Issue: "A", Shared: true, Made: x}}, want: "B"},
		"the last one started before it": {
			others: []Branch{{Issue: "A", Made: x, Gained: set("w x")}, {Issue: "C", Made: x, Gained: x}, {Issue: "D", Made: x}}, want: "C",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.mine.Issue = "B"
			if got := OwnerOf("x", c.mine, c.others); got != c.want {
				t.Errorf("the owner is %s, want %s", got, c.want)
			}
		})
	}
}
