package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
)

// Examine runs every check of the store and its surroundings. A check that cannot be carried out is reported as a
// finding, and is not an error.
func Examine(ctx context.Context, p *engine.Project, fix bool, program string) (api.Diagnosis, error) {
	// Mending the log or the index also renews the backup link, so its state is noted before either.
	backupWasCurrent := p.Store.BackupCurrent()
	// The log is checked first, since any other read would quietly rebuild a bad index before it could be reported.
	findings := checkLog(ctx, p, fix)
	readable := healthy(findings)

	findings = append(findings, checkDiverged(ctx, p, fix)...)
	findings = append(findings, checkWritable(p))
	findings = append(findings, checkBackup(ctx, p, fix, backupWasCurrent))
	findings = append(findings, checkFileSystem(p))
	findings = append(findings, checkGit(ctx, p))
	if readable {
		findings = append(findings, checkTeam(ctx, p)...)
		findings = append(findings, checkWork(ctx, p)...)
	}
	findings = append(findings, checkGuard(ctx, p)...)
	findings = append(findings, checkAgents(p)...)
	findings = append(findings, checkHooksRan(p)...)
	if program != "" {
		findings = append(findings, checkPath(p, program))
	}
	return api.Diagnosis{Healthy: healthy(findings), Findings: findings}, ctx.Err()
}

func healthy(findings []api.Finding) bool {
	return !slices.ContainsFunc(findings, func(f api.Finding) bool { return f.Health == api.HealthProblem })
}

// checkName is the name of a check. Its methods make that check's findings.
type checkName string

func (c checkName) finding(health api.Health, format string, args ...any) api.Finding {
	return api.Finding{Check: string(c), Health: health, Detail: fmt.Sprintf(format, args...)}
}

func (c checkName) ok(format string, args ...any) api.Finding {
	return c.finding(api.HealthOK, format, args...)
}

func (c checkName) notice(format string, args ...any) api.Finding {
	return c.finding(api.HealthNotice, format, args...)
}

func (c checkName) problem(format string, args ...any) api.Finding {
	return c.finding(api.HealthProblem, format, args...)
}

func (c checkName) fixed(format string, args ...any) api.Finding {
	return c.finding(api.HealthFixed, format, args...)
}

// failed reports an error as a problem, with the error's own hint if it has one.
func (c checkName) failed(err error) api.Finding {
	hint := cmp.Or(fault.From(err).Hint, "remove that cause, and run td doctor again")
	return withHint(c.problem("%v", err), "%s", hint)
}

// withHint adds to a finding what the user should do about it.
func withHint(f api.Finding, format string, args ...any) api.Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}
