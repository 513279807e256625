package journaling

import (
	"context"
	"errors"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/settings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
)

// Redact is [RedactWithReport] for a caller that wants only the entry that records the redaction.
func Redact(ctx context.Context, p *engine.Project, req api.Redaction) (journal.Entry, error) {
	report, err := RedactWithReport(ctx, p, req)
	return report.Record, err
}

// RedactWithReport removes an entry's words from every file that Tandem keeps, along with every other copy of the
// secrets among them, and lists what it changed. If a named secret cannot be removed everywhere, it fails and says
// where.
func RedactWithReport(ctx context.Context, p *engine.Project, req api.Redaction) (api.RedactionReport, error) {
	named := strings.TrimSpace(req.Secret)
	if req.Secret != "" && len(named) < store.MinSecret {
		return api.RedactionReport{}, fault.New(fault.InvalidInput,
			"a secret of under %d bytes could be a common word", store.MinSecret).
			WithHint("give it with some of the text beside it")
	}
	redact := func(t *engine.Txn) (api.RedactionReport, error) {
		entry, err := findEntry(t, req.Event)
		if err != nil {
			return api.RedactionReport{}, err
		}
		plan, err := planRedaction(t, entry, named)
		if err != nil {
			return api.RedactionReport{}, err
		}
		report := api.RedactionReport{Changed: storePlaces(plan, plan.Changed), Left: storePlaces(plan, plan.Left)}
		if !req.DryRun {
			said := store.RedactionPrefix + string(entry.ID) + engine.ReasonSuffix(plan.Scrub(req.Reason))
			report.Record = t.RecordEntry(journal.Entry{Issue: entry.Issue, Type: journal.Audit, Text: said})
		}
		return report, nil
	}
	if req.DryRun {
		return engine.Read(ctx, p, redact)
	}
	return engine.Write(ctx, p, "redact", redact)
}

// planRedaction works out what has to change. Redacting the entry that opened an issue also covers the secrets in the
// issue's own title and texts.
func planRedaction(t *engine.Txn, entry journal.Entry, named string) (*store.RedactionPlan, error) {
	inUse, err := namesInUse(t)
	if err != nil {
		return nil, err
	}
	redaction := store.Redaction{Entry: entry, Named: named, NamesInUse: inUse}
	if entry.Type == journal.Opened {
		issue, _ := t.Issues().Get(entry.Issue)
		redaction.Beside = []string{issue.Title, issue.Description, issue.Acceptance, issue.Goal, issue.Outcome}
		redaction.Beside = append(redaction.Beside, issue.External...)
	}
	plan, err := t.Redact(redaction)
	if err != nil {
		return nil, err
	}
	return plan, mayScrubSettings(t, plan)
}

// namesInUse lists the branches, worktrees and locked paths that the store refers to. Scrubbing one of these names
// would cut the store off from the thing itself.
func namesInUse(t *engine.Txn) ([]string, error) {
	names := []string{t.Me.Branch, t.Setting(engine.BaseKey)}
	for _, w := range t.Workspaces().All() {
		names = append(names, w.Name, w.Branch, w.Base, string(w.Worktree))
	}
	for _, lock := range t.Locks().Held() {
		names = append(names, string(lock.Pattern))
	}
	for _, issue := range t.Issues().Unsettled() {
		names = append(names, issue.Submission.Branch)
	}
	if t.Project.Repo == nil {
		return names, nil
	}
	worktrees, err := t.Project.Repo.Worktrees()
	for _, w := range worktrees {
		names = append(names, w.ID)
	}
	return names, err
}

// mayScrubSettings refuses a redaction that would change a setting in a way that td config set would refuse.
// Otherwise an agent could loosen a setting by calling part of its value a secret.
func mayScrubSettings(t *engine.Txn, plan *store.RedactionPlan) error {
	for _, o := range settings.Options() {
		stored, _ := t.Settings().Get(o.Key)
		scrubbed := plan.Scrub(stored.Value)
		if scrubbed == stored.Value {
			continue
		}
		_, err := o.Accept(t, scrubbed)
		if errors.Is(err, engine.ErrFactMissing) {
			return err
		}
		if err != nil {
			return fault.New(fault.From(err).Code,
				"nothing was redacted, since the setting %s has the secret: %v", o.Key, err).
				WithHint("change it with td config set %s VALUE, then redact again", o.Key)
		}
	}
	return nil
}

// storePlaces converts places for the report. It scrubs their keys, since a secret can be part of a record's key.
func storePlaces(plan *store.RedactionPlan, places []store.Place) []api.StorePlace {
	listed := make([]api.StorePlace, len(places))
	for i, place := range places {
		place.Key = plan.Scrub(place.Key)
		listed[i] = api.StorePlace(place)
	}
	return listed
}
