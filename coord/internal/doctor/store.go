package doctor

import (
	"context"
	"errors"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/sys/netfs"
	"github.com/tandem/tandem/internal/text"
)

const (
	logCheck   checkName = "log"
	indexCheck checkName = "index"
)

// checkLog verifies the log and, if the log is sound, the index against it.
func checkLog(ctx context.Context, p *engine.Project, fix bool) []api.Finding {
	logIsSound := logCheck.ok("every line's checksum holds")
	err := p.Store.Verify(ctx)
	switch {
	case err == nil:
		return []api.Finding{logIsSound, indexCheck.ok("equals a replay of the log")}
	case errors.Is(err, store.ErrIndexDiffers):
		return []api.Finding{logIsSound, wrongIndex(ctx, p, err, fix)}
	case fault.Is(err, fault.DamagedLog) && fix && p.InTeam():
		return []api.Finding{refetchLog(ctx, p)}
	case fault.Is(err, fault.DamagedLog) && fix:
		return []api.Finding{mendLog(ctx, p)}
	default:
		return []api.Finding{logCheck.failed(err)}
	}
}

// refetchLog mends a team's replica, whose every line the database has.
func refetchLog(ctx context.Context, p *engine.Project) api.Finding {
	aside, err := p.Store.Refetch(ctx)
	if err != nil {
		return logCheck.failed(err)
	}
	return logCheck.fixed("fetched again from the team's database; the damaged original is %s", aside)
}

// wrongIndex reports an index that differs from the log or, with fix, rebuilds it.
func wrongIndex(ctx context.Context, p *engine.Project, difference error, fix bool) api.Finding {
	if !fix {
		return withHint(indexCheck.failed(difference), "derive it again, which loses nothing, with: td doctor --fix")
	}
	if _, err := p.Store.Rebuild(ctx); err != nil {
		return indexCheck.failed(err)
	}
	return indexCheck.fixed("derived again: %v", difference)
}

// checkDiverged reports each copy of the log that has history which the log lacks or, with fix, joins it to the log.
func checkDiverged(ctx context.Context, p *engine.Project, fix bool) []api.Finding {
	const check checkName = "history"
	var findings []api.Finding
	for _, path := range p.Store.Diverged() {
		if !fix {
			f := check.problem("the log has diverged: %s has history that is missing here", path)
			findings = append(findings, withHint(f, "join the two, which keeps both, with: td doctor --fix"))
			continue
		}
		joined, err := p.Store.Join(ctx, path)
		if err != nil {
			findings = append(findings, check.failed(fmt.Errorf("could not join %s: %w", path, err)))
			continue
		}
		f := check.fixed("joined %s from a diverged copy of the log, which is kept as %s",
			text.Count(joined.Added, "transaction"), joined.Original)
		f.Lost = describeLosses(joined.Lost)
		findings = append(findings, f)
	}
	return findings
}

func checkWritable(p *engine.Project) api.Finding {
	const check checkName = "store"
	if err := p.Store.Writable(); err != nil {
		return check.failed(err)
	}
	return check.ok("%s is writable", p.Store.Dir)
}

// checkBackup checks the hard link to the log that is kept inside .git, where git clean does not reach. wasCurrent is
// the link's state before any fix, so that a link which an earlier check has renewed is still reported as fixed.
func checkBackup(ctx context.Context, p *engine.Project, fix, wasCurrent bool) api.Finding {
	const check checkName = "backup"
	if p.Repo == nil {
		return check.ok("none is needed without git")
	}
	fixing := fix && !wasCurrent
	if p.Store.BackupCurrent() && !fixing {
		return check.ok("the log would outlive git clean")
	}
	dir := p.Store.Backup
	if !fix {
		f := check.problem("git clean -fdx would lose history: the log's link in %s is missing or old", dir)
		return withHint(f, "link it again with: td doctor --fix")
	}
	if err := p.Store.MendBackup(ctx); err != nil {
		return withHint(check.failed(err), "run td doctor --fix where %s is writable and on the log's file system", dir)
	}
	return check.fixed("linked the log into %s again", dir)
}

func checkFileSystem(p *engine.Project) api.Finding {
	const check checkName = "file_system"
	network, err := netfs.Kind(p.Store.Dir)
	if err != nil {
		return check.failed(err)
	}
	if network == "" {
		return check.ok("local")
	}
	const detail = "the store is on a network file system (%s), where its lock may not keep other machines out"
	return withHint(check.problem(detail, network), "move the repository to a local disk")
}
