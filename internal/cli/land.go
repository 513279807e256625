package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) landCommand() *cobra.Command {
	var opts coord.LandRequest
	var all, batch bool
	cmd := &cobra.Command{
		Use:   "land ID",
		Short: "Merge an approved commit into its base branch",
		Args:  cobra.MaximumNArgs(1),
		Long: "Merge an approved commit, and nothing after it, into its base branch. The land.check command runs\n" +
			"on the merged result first. A conflict or a failed check returns the issue to its implementer,\n" +
			"unless the check fails on the base too. With land.mode push, it lands on the base's upstream.\n" +
			"With land.mode pr, it opens a pull request, or finds out what has become of that.",
	}
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		if a.verbose || isTerminal(a.Stderr) {
			opts.Output = a.Stderr
		}
		opts.Prompt = isTerminal(a.Stdin) && isTerminal(a.Stderr)
		switch {
		case countTrue(all, len(args) > 0) != 1:
			return usageError(cmd, "name the issue to land, or give --all")
		case opts.Done && (all || opts.Squash):
			return usageError(cmd, "--done merges nothing, and takes one issue")
		case batch && !all:
			return usageError(cmd, "--batch goes with --all")
		case batch:
			return a.emitLandings(project.Landings().LandBatch(ctx, opts))
		case all:
			return a.emitLandings(project.Landings().LandAll(ctx, opts))
		}
		landing, err := project.Landings().Land(ctx, args[0], opts)
		if err != nil {
			return err
		}
		return emit(a, landing, func(p *page) { p.landing(landing) })
	})
	cmd.Flags().BoolVar(&all, "all", false, "land everything that waits to, in dependency order")
	cmd.Flags().BoolVar(&batch, "batch", false, "with --all, check them merged together, and move the base once")
	cmd.Flags().BoolVar(&opts.Squash, "squash", false, "make one commit of it")
	cmd.Flags().BoolVar(&opts.Remove, "rm", false, "remove its workspace afterwards")
	cmd.Flags().BoolVar(&opts.Done, "done", false, "merge nothing: record that it was merged by other means")
	return cmd
}

// emitLandings prints the outcome of td land --all, and exits 1 if any issue failed to land.
// To wait for a pull request is no failure.
func (a *app) emitLandings(landings []coord.Landing, err error) error {
	if err != nil {
		return err
	}
	err = emit(a, landings, func(p *page) {
		for _, landing := range landings {
			p.landing(landing)
		}
		if len(landings) == 0 {
			p.line("Nothing waits to land")
		}
	})
	if err == nil && slices.ContainsFunc(landings, func(l coord.Landing) bool { return l.Error != nil }) {
		return exitStatus(1)
	}
	return err
}

func (p *page) landing(l coord.Landing) {
	if !l.Landed && l.Error == nil {
		p.styledLine(yellow, "WAITING %s for its pull request %s", l.ID, l.PullRequest)
		if l.Caution != "" {
			p.indented("  ", l.Caution)
		}
		return
	}
	if !l.Landed {
		p.styledLine(red, "NOT LANDED %s", l.ID)
		p.indented("  ", l.Error.Message)
		if l.Error.Hint != "" {
			p.indented("  hint: ", l.Error.Hint)
		}
		return
	}
	p.line("LANDED %s on %s at %s (%s)", l.ID, l.Base, text.ShortCommit(l.Tip), spaced(l.How))
	if l.Workspace != nil {
		p.removal(*l.Workspace)
	}
}
