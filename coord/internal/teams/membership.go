package teams

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/projects"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Init sends the project's history to a database, and makes the clone a member of that team.
func Init(ctx context.Context, opts api.Options, given api.TeamAddress) (api.Team, error) {
	opts.Notify = eachOnce(opts.Notify)
	p, address, current, err := prepare(ctx, opts, given)
	if err != nil {
		return api.Team{}, err
	}
	isMember := current.URL != ""
	if isMember && address != current {
		return api.Team{}, fault.New(fault.Conflict, "this clone is in a team already").
			WithHint("to reach that team another way: td team join URL; to start another, first: td team leave")
	}
	// This comes first, so that a wrong address leaves the clone as it was.
	if err := p.Store.PrepareDatabase(ctx, address); err != nil {
		return api.Team{}, err
	}
	if !isMember {
		if err := startHistory(ctx, opts); err != nil {
			return api.Team{}, err
		}
	}
	err = p.Store.InitTeam(ctx, address)
	switch {
	case errors.Is(err, store.ErrTeamHasOther) && isMember:
		// Either the command was repeated after others had written, or the two have parted. A join tells which.
		return Join(ctx, opts, given, false)
	case errors.Is(err, store.ErrTeamHasOther):
		return api.Team{}, fault.New(fault.Conflict, "the database already has a project %s", address.Project).
			WithHint("join it with `td team join URL`, or give this one another name with --project")
	case err != nil:
		return api.Team{}, err
	}
	return announce(ctx, opts)
}

// startHistory makes sure that there is a store, with at least one line for others to join.
func startHistory(ctx context.Context, opts api.Options) error {
	p, _, err := projects.Init(ctx, opts)
	if err != nil {
		return err
	}
	// Any write puts the caller's session on record.
	_, err = engine.Write(ctx, p, "session", func(t *engine.Txn) (struct{}, error) {
		// An older td would write to the replica without asking the team. One line of this format makes it refuse.
		if t.OpenToOlderPrograms() {
			t.Me.SeenAt = t.Now
			t.Sessions().Put(t.Me.ID, t.Me)
		}
		return struct{}{}, nil
	})
	return err
}

// Join fetches a team's history, and makes the clone a member.
func Join(ctx context.Context, opts api.Options, given api.TeamAddress, setAside bool) (api.Team, error) {
	opts.Notify = eachOnce(opts.Notify)
	p, address, _, err := prepare(ctx, opts, given)
	if err != nil {
		return api.Team{}, err
	}
	aside, err := p.Store.JoinTeam(ctx, address, setAside)
	if err != nil {
		return api.Team{}, explainRefusedJoin(err, address)
	}
	team, err := announce(ctx, opts)
	team.SetAside = aside
	return team, err
}

// eachOnce drops repeated notes. A clone is opened both before and after it joins, and each time says what is amiss.
func eachOnce(notify func(string)) func(string) {
	if notify == nil {
		return nil
	}
	var said sync.Map
	return func(note string) {
		if _, repeated := said.LoadOrStore(note, true); !repeated {
			notify(note)
		}
	}
}

func explainRefusedJoin(err error, address store.TeamAddress) error {
	switch {
	case errors.Is(err, store.ErrNoTeam):
		return fault.New(fault.NotFound, "the database has no project %s", address.Project).
			WithHint("give the --project that `td team status` shows in another clone, or start it: td team init URL")
	case errors.Is(err, store.ErrOwnHistory):
		return fault.New(fault.Conflict, "%w, so it has not joined", err).
			WithHint("bring it in with: td export -o mine.jsonl && td team join URL --set-aside && td import mine.jsonl")
	case errors.Is(err, store.ErrDivergedHistory):
		return fault.New(fault.Conflict, "%w, so nothing was changed", err).
			WithHint("bring them in with: td team join URL --set-aside && td doctor --fix")
	default:
		return err
	}
}

// prepare finds the clone, fills in the address, and returns the clone's present one, which is empty if it is alone.
func prepare(
	ctx context.Context, opts api.Options, given api.TeamAddress,
) (p *engine.Project, address, current store.TeamAddress, err error) {
	p, err = engine.Locate(opts)
	if err != nil {
		return nil, address, current, err
	}
	if err := p.RequireGit(); err != nil {
		return nil, address, current, err
	}
	membership, err := p.Store.Membership()
	if err != nil {
		return nil, address, current, err
	}
	current = store.TeamAddress{URL: membership.URL, Project: membership.Project}
	address.URL, err = store.AbsoluteURL(cmp.Or(strings.TrimSpace(given.URL), current.URL))
	if err != nil {
		return nil, address, current, err
	}
	if address.URL == "" {
		return nil, address, current, fault.New(fault.Usage, "this needs the database's URL").
			WithHint("give it as postgres://USER@HOST/DATABASE")
	}
	address.Project, err = projectName(ctx, p, cmp.Or(strings.TrimSpace(given.Project), current.Project))
	return p, address, current, err
}

const maxProjectName = 200

// projectName checks a name or, for none, gives one that is the same in every clone, whatever its directory or remote.
func projectName(ctx context.Context, p *engine.Project, given string) (string, error) {
	if given == "" {
		first, err := p.Repo.FirstCommit(ctx)
		if err != nil {
			return "", fault.From(err).WithHint("name the project yourself, alike in every clone, with --project NAME")
		}
		return first[:12], nil
	}
	if len(given) > maxProjectName || text.Line(given) != given {
		return "", fault.New(fault.InvalidInput, "a project's name is one line of at most %d bytes", maxProjectName)
	}
	return given, nil
}

// announce opens the clone anew, as the member that it has become, and describes its team.
func announce(ctx context.Context, opts api.Options) (api.Team, error) {
	p, _, err := projects.Init(ctx, opts)
	if err != nil {
		return api.Team{}, err
	}
	defer p.Store.Close()
	if err := p.ListAmongLocalClones(); err != nil {
		p.Notify("this machine's other clones may take the sub-agents of this one for strangers: " + err.Error())
	}
	// The sessions that were at work before there was a team have no leases yet, and would count as gone.
	if err := p.RenewEveryLease(ctx); err != nil {
		return api.Team{}, err
	}
	if err := warnOfWorkOnlyHere(ctx, p); err != nil {
		return api.Team{}, err
	}
	return Status(ctx, p)
}

// warnOfWorkOnlyHere tells of code that the other clones cannot get, since it was submitted before there was a team.
func warnOfWorkOnlyHere(ctx context.Context, p *engine.Project) error {
	if !p.Repo.HasRemote() {
		p.Notify("a team's commits travel by a git remote, and this clone has none; add it: git remote add origin URL")
	}
	_, err := engine.Read(ctx, p, func(t *engine.Txn) (struct{}, error) {
		for _, issue := range t.Issues().Unsettled() {
			submitted := issue.Submission
			onlyHere := !submitted.Empty() && !p.IsElsewhere(submitted.Worktree) && !t.PushedWork().Has(issue.ID)
			if onlyHere && issue.Status == todo.InReview {
				t.Warn("other clones can review %s once its holder has pushed it, with: td review %s", issue.ID, issue.ID)
			}
			if onlyHere && issue.Landing == todo.AwaitsLanding {
				t.Warn("only this clone has the commits of %s, so land it from here", issue.ID)
			}
		}
		return struct{}{}, nil
	})
	return err
}

// Leave makes the clone a lone project, and reports whether it was in a team.
func Leave(ctx context.Context, p *engine.Project, force bool) (left bool, err error) {
	left, err = p.Store.LeaveTeam(ctx, force)
	if fault.Is(err, fault.Unreachable) || fault.Is(err, fault.Conflict) {
		return false, fault.From(err).WithHint("to leave with the history as far as this clone has it, add --force")
	}
	return left, err
}
