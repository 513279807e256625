package schedule

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

var (
	claude = attempt.Agent{Kind: session.ClaudeCode}
	codex  = attempt.Agent{Kind: session.Codex}
	script = attempt.Agent{Kind: session.Script}
)

// state has two slots, two agents in both roles, and an item for each "id:need".
func state(items string) State {
	s := State{
		Workers: []Agent{{Agent: claude}, {Agent: codex}}, Reviewers: []Agent{{Agent: claude}, {Agent: codex}},
		Limits: Limits{Jobs: 2, PerIssue: attempt.Tally{Attempts: 3, Rounds: 3}, Time: time.Hour, Silence: time.Minute},
		Taken:  map[todo.ID]bool{}, Holds: map[todo.ID]Hold{},
	}
	for word := range strings.FieldsSeq(items) {
		id, need, _ := strings.Cut(word, ":")
		s.Items = append(s.Items, Item{ID: todo.ID(id), Need: Need(need), Status: todo.Open, Implementer: claude})
	}
	return s
}

// running gives the first item to a child of the run.
func (s *State) running(need Need) *Child {
	s.Items[0].Mine, s.Taken[s.Items[0].ID] = true, true
	s.Children = append(s.Children, Child{Issue: s.Items[0].ID, Need: need, Agent: claude})
	return &s.Children[len(s.Children)-1]
}

func (p Plan) String() string {
	var steps []string
	for _, stop := range p.Stop {
		steps = append(steps, fmt.Sprintf("stop %s %s", stop.Issue, stop.Ending.Outcome))
	}
	for _, start := range p.Start {
		steps = append(steps, fmt.Sprintf("%s %s %s", start.Item.Need, start.Item.ID, start.Agent))
	}
	if len(p.Land) > 0 {
		steps = append(steps, fmt.Sprint("land ", p.Land))
	}
	if p.End != "" {
		steps = append(steps, "end "+string(p.End))
	}
	for i := range steps {
		steps[i] = strings.TrimSpace(steps[i])
	}
	return strings.Join(steps, "; ")
}

type decideCase struct {
	name, items string
	arrange     func(*State)
	want        string
}

func check(t *testing.T, cases []decideCase) {
	t.Helper()
	for _, c := range cases {
		s := state(c.items)
		if c.arrange != nil {
			c.arrange(&s)
		}
		if got := Decide(s).String(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestWhatStarts(t *testing.T) {
	const nineToLand = "a:land b:land c:land d:land e:land f:land g:land h:land i:land"
	check(t, []decideCase{
		{"slots fill in order, and agents take turns", "a:work b:work c:work", nil, "work a claude-code; work b codex"},
		{"reviews and checks take no worker's slot", "a:review b:check c:work d:work", nil,
			"review a codex; check b; work c claude-code; work d claude-code"},
		{"a running worker has a slot", "a:busy b:work c:work", func(s *State) { s.running(Work) }, "work b codex"},
		{"one that has exited has none", "a:busy b:work c:work", func(s *State) { s.running(Work).Exited = true },
			"work b claude-code; work c codex"},
		{"approved work lands together", "a:land b:land", nil, "land [a b]"},
		{"however much there is", nineToLand, nil, "land [a b c d e f g h i]"},
		{"unless its last landing was cut off", nineToLand, func(s *State) { s.Items[0].LandingCutOff = true }, "land [a b c d e f g h]"},
		{"wherever that issue is in the order", nineToLand + " j:land", func(s *State) { s.Items[9].LandingCutOff = true },
			"land [a b c d e f g h]"},
		{"or was left open by a killed run", "z:recover " + nineToLand, func(s *State) { s.Items[0].Open.Role = attempt.Land },
			"recover z; land [a b c d e f g h]"},
		{"one landing at a time", "a:land b:land", func(s *State) { s.Landing = []todo.ID{"a"} }, ""},
		{"a dead run's attempt is recovered", "a:recover", nil, "recover a"},
		{"so is one of ours that has no child", "a:busy", func(s *State) { s.Items[0].Mine = true }, "recover a"},
		{"an exhausted issue is set aside", "a:set_aside", nil, "set_aside a"},
		{"a held issue is passed over", "a:work b:work", func(s *State) { s.Holds["a"] = Hold{Cause: Stuck} }, "work b claude-code"},
		{"max-issues counts issues, not steps", "a:review b:work c:work", func(s *State) { s.Limits.MaxIssues, s.Taken["a"] = 2, true },
			"review a codex; work b claude-code"},
		{"after Ctrl-C only its own approved work lands", "a:land b:land c:check d:review e:work",
			func(s *State) { s.Winding, s.Taken["a"] = Interrupted, true }, "land [a]"},
		{"past the budget, what costs nothing goes on", "a:land b:check c:review d:work",
			func(s *State) { s.Limits.Budget, s.Spent = 1, 1 }, "check b; land [a]"},
	})
}

func TestWhoIsChosen(t *testing.T) {
	check(t, []decideCase{
		{"another kind reviews", "a:review", nil, "review a codex"},
		{"even a spare one", "a:review", func(s *State) { s.Reviewers[1].Spare = true }, "review a codex"},
		{"or else the same kind", "a:review", func(s *State) { s.Reviewers[1].Dropped = true }, "review a claude-code"},
		{"a silent reviewer gives way", "a:review", func(s *State) { s.Items[0].Silences = map[attempt.Agent]int{codex: 1} },
			"review a claude-code"},
		{"another worker tries after a failure", "a:work",
			func(s *State) { s.Items[0].LastWorker = attempt.Attempt{Agent: claude, Outcome: attempt.Failed} }, "work a codex"},
		{"a paused agent is passed over", "a:work b:work", func(s *State) { s.Workers[0].Paused = true }, "work a codex; work b codex"},
	})
}

func TestWhatStops(t *testing.T) {
	check(t, []decideCase{
		{"a healthy worker runs on", "a:busy", func(s *State) { s.running(Work).Ran = 59 * time.Minute }, ""},
		{"the time limit", "a:busy", func(s *State) { s.running(Work).Ran = time.Hour }, "stop a timed_out"},
		{"silence", "a:busy", func(s *State) { s.running(Review).Quiet = time.Minute }, "stop a timed_out"},
		{"silence in a command", "a:busy", func(s *State) { c := s.running(Work); c.Quiet, c.InCommand = time.Minute, true }, ""},
		{"a script's silence", "a:busy", func(s *State) { c := s.running(Work); c.Quiet, c.Agent = time.Minute, script }, ""},
		{"a closed issue", "a:busy", func(s *State) { s.running(Work); s.Items[0].Withdrawn = true }, "stop a withdrawn"},
		{"lingering after its result", "a:busy", func(s *State) { s.running(Work).SinceClosed = graceAfterClosing }, "stop a"},
		{"quiet after its verdict", "a:busy", func(s *State) { c := s.running(Review); c.SinceDelivered, c.Quiet = quietGrace, quietGrace }, "stop a"},
		{"talking after its verdict", "a:busy", func(s *State) { s.running(Review).SinceDelivered = quietGrace }, ""},
		{"talking for too long", "a:busy", func(s *State) { s.running(Review).SinceDelivered = longestGrace }, "stop a"},
		{"waiting for permission", "a:busy", func(s *State) { c := s.running(Work); c.Asking, c.Quiet = true, quietGrace }, "stop a"},
		{"the budget", "a:busy", func(s *State) { s.running(Work); s.Limits.Budget, s.Spent = 1, 2 }, "stop a cut_off"},
		{"the budget, once it has finished", "a:busy", func(s *State) { s.running(Work).SinceClosed = 1; s.Limits.Budget, s.Spent = 1, 2 }, ""},
		{"one Ctrl-C", "a:busy", func(s *State) { s.running(Work); s.Winding = Interrupted }, ""},
		{"two", "a:busy b:land", func(s *State) { s.running(Check); s.Winding, s.Aborted = Interrupted, true }, "stop a cut_off"},
	})
}

func TestWhenItEnds(t *testing.T) {
	pauseAll := func(s *State) { s.Workers[0].Paused, s.Workers[1].Dropped = true, true }
	check(t, []decideCase{
		{"nothing to do", "", nil, "end drained"},
		{"others' issues", "a:blocked b:waits c:busy", nil, "end drained"},
		{"watching", "a:blocked", func(s *State) { s.Watch = true }, ""},
		{"its own blocked issue", "a:blocked", func(s *State) { s.Taken["a"] = true }, "end blocked"},
		{"its own issue has ceased to be ready", "a:waits", func(s *State) { s.Taken["a"] = true }, "end waiting"},
		{"no reviewer", "a:review", func(s *State) { s.Reviewers = nil }, "end waiting"},
		{"the human policy", "a:person", nil, "end waiting"},
		{"reviewers that give no verdict", "a:review",
			func(s *State) { s.Taken["a"], s.Items[0].Silences = true, map[attempt.Agent]int{claude: 3, codex: 3} }, "end blocked"},
		{"a usage limit is waited out", "a:work", pauseAll, ""},
		{"unless it is interrupted", "a:work", func(s *State) { pauseAll(s); s.Winding = Interrupted }, "end interrupted"},
		{"every agent dropped", "a:work", func(s *State) { s.Watch, s.Workers = true, []Agent{{Dropped: true}} }, "end no_agent"},
		{"the budget", "a:work", func(s *State) { s.Limits.Budget, s.Spent = 1, 1 }, "end budget"},
		{"the budget with nothing left", "", func(s *State) { s.Limits.Budget, s.Spent = 1, 1 }, "end drained"},
		{"max-issues", "b:work", func(s *State) { s.Limits.MaxIssues, s.Taken["a"] = 1, true }, "end max_issues"},
		{"max-issues while watching", "", func(s *State) { s.Watch, s.Limits.MaxIssues, s.Taken["a"] = true, 1, true }, "end max_issues"},
		{"a red base", "a:check", func(s *State) { s.Holds["a"] = Hold{Cause: OnRedBase} }, "end red_base"},
		{"a retry is due", "a:land", func(s *State) { s.Holds["a"] = Hold{Cause: Retrying} }, ""},
		{"an error that stays", "a:land", func(s *State) { s.Holds["a"] = Hold{Cause: Stuck} }, "end failed"},
		{"a pull request", "a:land", func(s *State) { s.Holds["a"] = Hold{Cause: OnOthers} }, "end waiting"},
		{"another clone's run may be dead", "a:busy", func(s *State) { s.Items[0].Elsewhere = true }, ""},
		{"another run has its issue", "a:busy", func(s *State) { s.Taken["a"] = true }, ""},
		{"another run has a dependency", "a:busy b:waits", func(s *State) { s.Items[1].After = []todo.ID{"a"} }, ""},
	})
}

func TestLeftovers(t *testing.T) {
	s := state("a:work b:blocked c:review d:person e:land f:work g:blocked h:busy i:waits")
	s.Taken = map[todo.ID]bool{"a": true, "b": true, "c": true, "e": true}
	s.Holds["e"] = Hold{Cause: OnRedBase}
	s.Items[6].Status, s.Items[7].Status = todo.Blocked, todo.InProgress
	s.Items[3].Status, s.Items[8].Why = todo.InReview, "it is held"
	left := s.Leftovers()
	if got := fmt.Sprint(left.Waiting, left.Blocked, left.CutOff, left.PassedOver, left.NotStarted); got != "[d e] [b] [a c] [i] 2" {
		t.Errorf("got %s", got)
	}
}

func TestOrderPutsEachIssueAfterWhatItWaitsFor(t *testing.T) {
	s := state("a:waits b:waits c:work d:waits e:blocked f:waits")
	s.Items[0].After, s.Items[1].After, s.Items[3].After = []todo.ID{"b", "c"}, []todo.ID{"c"}, []todo.ID{"e"}
	var got strings.Builder
	for _, item := range Order(s.Items) {
		got.WriteString(string(item.ID))
	}
	if got.String() != "cba" {
		t.Errorf("got %s", got.String())
	}
}
