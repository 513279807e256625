package coord

import (
	"context"
	"errors"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
)

// Redaction asks for an entry's words to be removed.
type Redaction struct {
	Event string
	// Secret is a text to remove wherever it stands, for one that does not look like a key.
	Secret string
	Reason string
	// DryRun works out what would change, and changes nothing.
	DryRun bool
}

// RedactionReport says what a redaction did or, in a dry run, would do.
type RedactionReport struct {
	// Record is the entry that records the redaction. A dry run has none.
	Record  journal.Entry `json:"record,omitzero"`
	Changed []StorePlace  `json:"changed"`
	// Left is where some of the entry's words remain: they were not surely secret, or are part of a name in use.
	Left []StorePlace `json:"left"`
}

// StorePlace is a field of a stored record, in any of its versions, or else a file of the store.
type StorePlace struct {
	Table string `json:"table,omitempty"`
	Key   string `json:"key,omitempty"`
	Field string `json:"field,omitempty"`
	File  string `json:"file,omitempty"`
}

func (p StorePlace) String() string { return store.Place(p).String() }

// Redact removes an entry's words from every file that Tandem keeps, with every copy of the keys among them. The entry
// that opened an issue stands for the keys in the issue's own text. It cannot be undone. It returns the entry that
// records it.
func (j Journal) Redact(ctx context.Context, req Redaction) (journal.Entry, error) {
	report, err := j.RedactWithReport(ctx, req)
	return report.Record, err
}

// RedactWithReport is [Journal.Redact], and also lists all that it changed. It fails, naming the place, if the named
// secret cannot be removed from every file of the store.
func (j Journal) RedactWithReport(ctx context.Context, req Redaction) (RedactionReport, error) {
	named := strings.TrimSpace(req.Secret)
	if req.Secret != "" && len(named) < store.MinSecret {
		return RedactionReport{}, fault.New(fault.InvalidInput,
			"a secret of under %d bytes could be a common word", store.MinSecret).
			WithHint("give it with some of the text beside it")
	}
	redact := func(t *txn) (RedactionReport, error) {
		entry, err := t.entry(req.Event)
		if err != nil {
			return RedactionReport{}, err
		}
		plan, err := t.planRedaction(entry, named)
		if err != nil {
			return RedactionReport{}, err
		}
		report := RedactionReport{Changed: storePlaces(plan, plan.Changed), Left: storePlaces(plan, plan.Left)}
		if !req.DryRun {
			said := store.RedactionPrefix + string(entry.ID) + because(plan.Scrub(req.Reason))
			report.Record = t.record(journal.Entry{Issue: entry.Issue, Type: journal.Audit, Text: said})
		}
		return report, nil
	}
	if req.DryRun {
		return read(ctx, j.p, redact)
	}
	return write(ctx, j.p, "redact", redact)
}

func (t *txn) planRedaction(entry journal.Entry, named string) (*store.RedactionPlan, error) {
	inUse, err := t.namesInUse()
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
	return plan, t.mayScrubSettings(plan)
}

// namesInUse lists the names by which the store finds something that exists outside it.
func (t *txn) namesInUse() ([]string, error) {
	names := []string{t.me.Branch, t.setting(baseKey)}
	for _, w := range t.Workspaces().All() {
		names = append(names, w.Name, w.Branch, w.Base, string(w.Worktree))
	}
	for _, lock := range t.Locks().Held() {
		names = append(names, string(lock.Pattern))
	}
	for _, issue := range t.Issues().Unsettled() {
		names = append(names, issue.Submission.Branch)
	}
	if t.p.repo == nil {
		return names, nil
	}
	worktrees, err := t.p.repo.Worktrees()
	for _, w := range worktrees {
		names = append(names, w.ID)
	}
	return names, err
}

// mayScrubSettings holds a redaction to the rules of td config set, so that it is no way round them.
func (t *txn) mayScrubSettings(plan *store.RedactionPlan) error {
	for _, o := range options() {
		stored, _ := t.Settings().Get(o.key)
		scrubbed := plan.Scrub(stored.Value)
		if scrubbed == stored.Value {
			continue
		}
		_, err := o.accept(t, scrubbed)
		if errors.Is(err, errFactMissing) {
			return err
		} else if err != nil {
			return fault.New(fault.From(err).Code, "nothing was redacted, since the setting %s has the secret: %v", o.key, err).
				WithHint("change it with td config set %s VALUE, then redact again", o.key)
		}
	}
	return nil
}

// storePlaces never repeats a secret, which may be part of a record's key.
func storePlaces(plan *store.RedactionPlan, places []store.Place) []StorePlace {
	listed := make([]StorePlace, len(places))
	for i, place := range places {
		place.Key = plan.Scrub(place.Key)
		listed[i] = StorePlace(place)
	}
	return listed
}
