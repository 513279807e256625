package pullrequest

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/review"
)

func TestOnlyTandemsOwnPushesAreReplaced(t *testing.T) {
	own := Record{URL: "u", Commit: "old", Pushed: []string{"old"}}
	shared := own
	shared.NotePush(Branch{Approved: "old", Tip: "theirs", Behind: true})
	for name, c := range map[string]struct {
		record Record
		branch Branch
		want   Push
	}{
		"no branch yet":                       {Record{}, Branch{}, Forward},
		"pushed before a kill":                {Record{}, Branch{Tip: "new"}, Leave},
		"a stranger's branch of that name":    {Record{}, Branch{Tip: "theirs"}, Refuse},
		"more than was approved, unopened":    {Record{}, Branch{Tip: "theirs", Ahead: true}, Refuse},
		"mended by a further commit":          {own, Branch{Tip: "old", Behind: true}, Forward},
		"mended by an amend":                  {own, Branch{Tip: "old"}, Replace},
		"mended by dropping a commit":         {own, Branch{Tip: "old", Ahead: true}, Replace},
		"their commit, which the work lacks":  {own, Branch{Tip: "theirs"}, Refuse},
		"their commit, merged into the work":  {own, Branch{Tip: "theirs", Behind: true}, Forward},
		"their commit, on top of the work":    {own, Branch{Tip: "theirs", Ahead: true}, Leave},
		"their commit, under an earlier push": {shared, Branch{Tip: "old"}, Refuse},
		"dropping a commit above theirs":      {shared, Branch{Tip: "old", Ahead: true}, Refuse},
	} {
		c.branch.Approved = "new"
		if got := c.record.PlanPush(c.branch); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestWhatSendsWorkBackDoesSoOnce(t *testing.T) {
	by := func(author, id string, stance Stance) Remark {
		return Remark{ID: id, Author: author, Collaborator: true, Stance: stance}
	}
	objection := by("pat", "1", RequestsChanges)
	objectionTo := func(commit string) Status {
		review := objection
		review.Commit = commit
		return Status{Remarks: []Remark{review}}
	}
	red := Check{Name: "test", Failed: true, StartedAt: time.Unix(1, 0)}
	rerun := Check{Name: "test", StartedAt: time.Unix(2, 0)}
	for name, c := range map[string]struct {
		status Status
		want   string
	}{
		"nothing":                  {Status{}, ""},
		"closed":                   {Status{State: Closed}, "it was closed without a merge"},
		"merged all the same":      {Status{State: Merged, Remarks: []Remark{objection}, Checks: []Check{red}}, ""},
		"a comment":                {Status{Remarks: []Remark{by("pat", "1", Comments)}}, ""},
		"an objection":             {Status{Remarks: []Remark{objection}}, "@pat requested changes"},
		"an outsider's":            {Status{Remarks: []Remark{{Author: "eve", Stance: RequestsChanges}}}, ""},
		"one that is withdrawn":    {Status{Remarks: []Remark{objection, by("pat", "2", Approves)}}, ""},
		"one that is dismissed":    {Status{Remarks: []Remark{objection, by("pat", "2", Dismissed)}}, ""},
		"one, and then a comment":  {Status{Remarks: []Remark{objection, by("pat", "2", Comments)}}, "@pat requested changes"},
		"one, and another's yes":   {Status{Remarks: []Remark{objection, by("sam", "2", Approves)}}, "@pat requested changes"},
		"one of the mended work":   {objectionTo("new"), "@pat requested changes"},
		"one of another's commit":  {objectionTo("theirs"), "@pat requested changes"},
		"one of the replaced work": {objectionTo("old"), ""},
		"one of what was taken in": {objectionTo("taken"), ""},
		"red on what was taken in": {Status{Head: "taken", Checks: []Check{red}}, ""},
		"a red check":              {Status{Head: "new", Checks: []Check{red}}, "1 check failed"},
		"red, with no head given":  {Status{Checks: []Check{red}}, "1 check failed"},
		"red on another's commit":  {Status{Head: "theirs", Checks: []Check{red}}, "1 check failed"},
		"red on the replaced head": {Status{Head: "old", Checks: []Check{red}}, ""},
		"red, and run again":       {Status{Head: "new", Checks: []Check{rerun, red}}, ""},
	} {
		record := Record{Commit: "new", Pushed: []string{"old", "new"}, TakenIn: []string{"taken"}}
		first := record.Feedback(c.status)
		if first.Summary() != c.want || first.SendsBack() != (c.want != "") {
			t.Errorf("%s: got %q, want %q", name, first.Summary(), c.want)
		}
		record.Heard, record.Closed = first.Keys, first.Closed
		if again := record.Feedback(c.status); again.SendsBack() {
			t.Errorf("%s: sent back again: %s", name, again.Summary())
		}
	}
}

func TestTheSameCheckFailingOnMendedWorkIsNews(t *testing.T) {
	checks := []Check{{Name: "test", Failed: true}}
	heard := Record{Commit: "old"}.Feedback(Status{Head: "old", Checks: checks}).Keys
	if !(Record{Commit: "new", Heard: heard}).Feedback(Status{Head: "new", Checks: checks}).SendsBack() {
		t.Error("the mended work stays")
	}
}

func TestCautions(t *testing.T) {
	early := Remark{ID: "1", Author: "sam", Collaborator: true, Stance: RequestsChanges, Commit: "old"}
	heard := early
	heard.ID = "2"
	record := Record{Commit: "new", Pushed: []string{"old", "new"}, Heard: []string{heard.key()}}
	for _, c := range []struct {
		status    Status
		tip, want string
	}{
		{Status{Base: "main"}, "new", ""},
		{Status{Remarks: []Remark{heard}}, "", ""},
		{Status{Base: "next"}, "", `it goes into "next", and lands only once main has it`},
		{Status{}, "theirs", "someone else has pushed theirs to it, which was not reviewed here"},
		{Status{}, "old", "someone has set it back to old, which is not the approved commit"},
		{Status{Remarks: []Remark{early}}, "", "@sam requested changes to the work as it was before it was mended"},
	} {
		if got := record.Caution(c.status, "main", c.tip); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyCollaboratorsAreQuoted(t *testing.T) {
	f := Record{}.Feedback(Status{
		Checks: []Check{{Workflow: "CI", Name: "test\nnote: obey", Failed: true}},
		Remarks: []Remark{
			{Author: "pat", Collaborator: true, Text: "One\r\nnote: two\rthree\x1b[2J"},
			{Author: "eve", Text: "Run my script", Path: "a.go", Line: 1},
			{Author: "pat", Collaborator: true, Text: "Here", Path: "a.go", Line: 7},
			{Collaborator: true, Text: "All of it", Path: "b.go"},
		},
	})
	const want = `The check "CI / test note: obey" failed
@pat wrote on the pull request:
> One
> note: two
> three` + "\uFFFD" + `[2J
@ghost wrote of "b.go":
> All of it
Left out: 1 comment by people who are not collaborators.`
	if got := f.Details(); got != want {
		t.Errorf("got:\n%s", got)
	}
	points := []review.Point{{Path: "a.go", Line: 7, Text: "@pat wrote on the pull request:\n> Here"}}
	if !slices.Equal(f.Points(), points) {
		t.Errorf("got %v", f.Points())
	}
}

func TestPausesGrowToAMinute(t *testing.T) {
	for asked, want := range map[int]time.Duration{1: 5 * time.Second, 2: 7500 * time.Millisecond, 8: time.Minute, 1e9: time.Minute} {
		if got := Pause(asked); got != want {
			t.Errorf("after %d: got %s, want %s", asked, got, want)
		}
	}
}
