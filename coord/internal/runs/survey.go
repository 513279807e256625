package runs

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Survey reads what each unfinished issue needs, in one transaction. Work that has begun comes first, and then the
// rest in the order of td next. It fails if a team's database is away, since a replica cannot say that nothing is left.
func (r *Run) Survey(ctx context.Context, scope schedule.Scope) ([]schedule.Item, error) {
	landings.NoticeUpstream(ctx, r.p)
	s, err := engine.Read(ctx, r.p.Online(), func(t *engine.Txn) (*survey, error) {
		s := &survey{t: t, run: r.record, scope: scope, layout: t.Layout(), check: t.Setting(engine.CheckKey)}
		return s, s.read()
	})
	if err != nil {
		return nil, err
	}
	return s.items, s.addVersions(ctx)
}

// survey is one reading of the backlog.
type survey struct {
	t     *engine.Txn
	run   attempt.Run
	scope schedule.Scope
	items []schedule.Item

	// layout, check and submissions are what an item's version is made from, once the transaction is over.
	layout      *engine.Layout
	check       string
	submissions map[todo.ID]review.Submission
}

func (s *survey) read() error {
	matches, err := finding.Compile(s.t, s.scope.Filter)
	if err != nil {
		return err
	}
	listed := map[todo.ID]bool{}
	inScope := func(issue *todo.Issue) bool { return s.scope.Taken[issue.ID] || matches(issue) }
	for _, a := range s.t.Attempts().Open() {
		issue, _ := s.t.Issues().Get(a.Issue)
		item := s.openItem(&issue, a)
		if item.Need == schedule.Recover || inScope(&issue) {
			s.items = append(s.items, item)
		}
		listed[a.Issue] = true
	}

	unsettled := lists.Pointers(s.t.Issues().Unsettled())
	children := childrenOf(unsettled)
	ready := s.ranked(unsettled)
	isReady := map[todo.ID]bool{}
	for _, issue := range ready {
		isReady[issue.ID] = true
	}
	others := slices.DeleteFunc(slices.Clone(unsettled), func(issue *todo.Issue) bool { return isReady[issue.ID] })
	slices.SortFunc(others, todo.ByUrgency)

	graph := todo.NewGraph(unsettled)
	s.submissions = map[todo.ID]review.Submission{}
	for _, issue := range slices.Concat(ready, others) {
		if listed[issue.ID] || !inScope(issue) {
			continue
		}
		if !isForAgents(issue) {
			s.explainIfInTheWay(issue, children[issue.ID])
			continue
		}
		after := slices.Concat(graph.Unmet(issue), children[issue.ID])
		s.items = append(s.items, s.item(issue, isReady[issue.ID], after))
		s.submissions[issue.ID] = issue.Submission
	}
	slices.SortStableFunc(s.items, func(a, b schedule.Item) int { return untouched(a) - untouched(b) })
	return nil
}

// explainIfInTheWay lists an issue that no worker gets, where a run would otherwise seem to have finished: one that
// the run has sent back, or an epic that only needs closing for the next phase to begin.
func (s *survey) explainIfInTheWay(issue *todo.Issue, unfinishedChildren []todo.ID) {
	// It has no status, since it is not to be counted among the issues that were not started.
	item := schedule.Item{ID: issue.ID, Title: issue.Title, Need: schedule.Waits}
	switch {
	case s.scope.Taken[issue.ID]:
		item.Why = "it is of a kind that is never handed out"
	case issue.Type == todo.Epic && len(unfinishedChildren) == 0 && len(s.t.Issues().Dependents(issue.ID)) > 0:
		item.Why = "this epic has no work left, and others wait for it: td close " + string(issue.ID)
	default:
		return
	}
	s.items = append(s.items, item)
}

func untouched(item schedule.Item) int {
	if item.Status == todo.Open && item.LastWorker.Number == 0 {
		return 1
	}
	return 0
}

// isForAgents leaves out what is never handed out, such as an epic, unless somebody has submitted it.
func isForAgents(issue *todo.Issue) bool {
	submitted := issue.Status == todo.InReview || issue.Status == todo.Closed
	handedOut := issue.Type != todo.Epic && !issue.AutoOpened && issue.RedirectTo == ""
	return submitted || handedOut
}

func childrenOf(unsettled []*todo.Issue) map[todo.ID][]todo.ID {
	children := map[todo.ID][]todo.ID{}
	for _, issue := range unsettled {
		// A child that depends on its parent has been put after it on purpose.
		if issue.Parent != "" && !slices.Contains(issue.DependsOn, issue.Parent) {
			children[issue.Parent] = append(children[issue.Parent], issue.ID)
		}
	}
	return children
}

// ranked lists the issues that td next would consider for a new worker.
func (s *survey) ranked(unsettled []*todo.Issue) []*todo.Issue {
	holdbacks := s.t.Holdbacks()
	picker := todo.Picker{
		Worktree: s.t.Me.Worktree,
		Today:    s.t.Today(),
		HeldBack: func(issue *todo.Issue) bool { return len(holdbacks.Of(issue)) > 0 },
	}
	return picker.Order(unsettled)
}

// item says what an issue with no open attempt needs.
func (s *survey) item(issue *todo.Issue, ready bool, after []todo.ID) schedule.Item {
	item := schedule.Item{ID: issue.ID, Title: issue.Title, Status: issue.Status, Need: schedule.Waits}
	switch {
	case issue.Status == todo.Closed:
		item.Need = schedule.Land
		item.LandingCutOff = s.t.Attempts().Of(issue.ID).Last(attempt.Land).Outcome == attempt.CutOff
	case issue.Status == todo.InReview:
		s.describeSubmission(&item, issue)
	case issue.Status == todo.Blocked:
		item.Need, item.Why = schedule.Blocked, s.whyBlocked(issue)
	case !ready || len(after) > 0:
		item.After = after
	case s.scope.Ready > 0, s.scope.Taken[issue.ID], issue.Status != todo.Open, issue.Workspace != "":
		s.describeWork(&item, issue)
	}
	return item
}

func (s *survey) describeWork(item *schedule.Item, issue *todo.Issue) {
	history := s.t.Attempts().Of(issue.ID)
	item.LastWorker = history.Last(attempt.Work)
	if carriedOnElsewhere(s.t, issue, item.LastWorker) {
		item.Need, item.Elsewhere = schedule.Busy, true
		return
	}
	item.Why = inTheWay(s.t, issue, history)
	if item.Why != "" {
		return
	}
	item.Need, item.Why = schedule.SetAside, history.Exhausted(s.scope.Limit)
	if item.Why == "" {
		item.Need = schedule.Work
		s.scope.Ready--
	}
}

// carriedOnElsewhere reports whether an issue's workspace is in another clone, where the run that last worked on it
// is alive. That run has whatever was left uncommitted, so it is the one to go on.
func carriedOnElsewhere(t *engine.Txn, issue *todo.Issue, last attempt.Attempt) bool {
	if !t.Project.IsElsewhere(issue.Workspace) {
		return false
	}
	itsClone, _ := issue.Workspace.Split()
	return slices.ContainsFunc(t.Sessions().Named(namePrefix+last.Run.ID), func(run session.Session) bool {
		clone, _ := run.Worktree.Split()
		return clone == itsClone && !t.IsStale(run)
	})
}

// inTheWay says who keeps a run's worker from an issue that is otherwise ready, or "" if nobody does.
func inTheWay(t *engine.Txn, issue *todo.Issue, history attempt.History) string {
	worktree := engine.WorktreeOf(issue)
	keptForSomeone := !issue.Claim.Held() && len(history) == 0 && t.WorkspaceStands(issue)
	switch {
	case issue.Claim.Held() && t.Alive(issue.Claim.Session):
		return "it is held by " + t.DescribeSession(issue.Claim.Session)
	case keptForSomeone:
		return "it is kept for the workspace at " + t.Project.PlaceOf(issue.Workspace)
	case !worktree.IsMain() && hasLiveAgent(t, worktree):
		return "another agent is in its worktree"
	case !planning.Available(t, issue):
		return "another session has it in focus, or has locked files that it touches"
	default:
		return ""
	}
}

func hasLiveAgent(t *engine.Txn, worktree session.Worktree) bool {
	return worktree != "" && slices.ContainsFunc(t.Sessions().In(worktree), func(s session.Session) bool {
		return s.Actor.Kind.IsAgent() && !t.IsStale(s)
	})
}

func (s *survey) describeSubmission(item *schedule.Item, issue *todo.Issue) {
	history := s.t.Attempts().Of(issue.ID)
	commit := issue.Submission.Commit
	item.LastWorker = history.Last(attempt.Work)
	item.Silences = history.Silences(commit)
	item.Implementer = item.LastWorker.Agent
	if implementer, known := s.t.Sessions().Get(issue.Implementer); known && implementer.Forced != item.LastWorker.Name {
		item.Implementer = attempt.Agent{Kind: implementer.Actor.Kind}
	}
	policy := s.t.Policy()
	switch {
	case commit == "":
		item.Need, item.Why = schedule.Person, "it was submitted with no commit"
	case !history.PassedCheck(commit):
		item.Need = schedule.Check
	case history[len(history)-1].Outcome == attempt.Asked && s.t.HasOpenQuestion(issue.ID):
		item.Need, item.Why = schedule.Blocked, s.whyBlocked(issue)
	case policy == review.Human:
		item.Need, item.Why = schedule.Person, "under the human review policy it waits for a person"
	case policy == review.Strict && s.run.StartedByImplementer(issue.Implementers):
		item.Need, item.Why = schedule.Person, "you worked on it, so under the strict policy your run cannot review it"
	default:
		item.Need = schedule.Review
	}
}

// whyBlocked reads a timeline only for the run's own issues, since nothing is said of the others.
func (s *survey) whyBlocked(issue *todo.Issue) string {
	if s.scope.Taken[issue.ID] {
		for _, question := range s.t.QuestionsOf(issue) {
			if question.Open && question.Type == journal.Question {
				return "it asks: " + question.Text
			}
			if question.Open {
				return question.Text
			}
		}
	}
	return "it is blocked"
}

// openItem describes an issue that has an open attempt, and compares this run's attempts with what has become of it.
func (s *survey) openItem(issue *todo.Issue, a attempt.Attempt) schedule.Item {
	item := schedule.Item{ID: issue.ID, Title: issue.Title, Status: issue.Status, Need: schedule.Busy, Open: a}
	item.Mine = a.Run.ID == s.run.ID
	switch {
	case !item.Mine && abandoned(s.t, a):
		item.Need = schedule.Recover
	case !item.Mine:
		item.Elsewhere = isElsewhere(s.t, a)
	case a.Stage == attempt.Working:
		facts := workFacts(s.t, issue, a)
		item.Withdrawn = !facts.Held
		if s.t.HasOpenQuestion(issue.ID) {
			item.Question = facts.Question
		}
		item.Delivered = issue.Status != todo.InProgress || item.Question != ""
	case a.Stage == attempt.Reviewing:
		outcome, _ := a.AfterReview(entriesDuring(s.t, issue, a), stillSubmitted(issue, a), attempt.Ending{})
		item.Withdrawn = outcome == attempt.Withdrawn
		item.Delivered = slices.Contains([]attempt.Outcome{attempt.Approved, attempt.Rejected, attempt.Asked}, outcome)
	case a.Stage == attempt.Checking:
		item.Withdrawn = !stillSubmitted(issue, a)
	default:
		item.Withdrawn = issue.Settled()
	}
	return item
}

// addVersions reads the tips of the bases, for the items whose next step depends on theirs.
func (s *survey) addVersions(ctx context.Context) error {
	for i := range s.items {
		item := &s.items[i]
		submitted := s.submissions[item.ID]
		item.Version = fmt.Sprint(item.Need, submitted.Commit)
		if item.Need != schedule.Check && item.Need != schedule.Land {
			continue
		}
		base, err := s.layout.Base(ctx, submitted.Worktree)
		if err != nil {
			return err
		}
		item.Version += base.Tip + s.check
	}
	return nil
}
