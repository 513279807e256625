package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) backfillCommand() *cobra.Command {
	return a.transcriptsCommand("backfill", "Suggest entries from past Claude Code transcripts, with the heuristic",
		&coord.Backfill{Backend: model.Heuristic})
}

func (a *app) dreamCommand() *cobra.Command {
	req := &coord.Backfill{Backend: model.Hybrid}
	cmd := a.transcriptsCommand("dream", "Suggest entries from past Claude Code transcripts, with a paid model", req)
	backendFlag(cmd, &req.Backend, "agent-sdk, api or hybrid (default hybrid)")
	return cmd
}

// transcriptsCommand makes backfill or dream, which differ only in their back end.
func (a *app) transcriptsCommand(name, short string, req *coord.Backfill) *cobra.Command {
	req.Progress = func(n, of int, path string) {
		callsModel := req.Backend != model.Heuristic && !req.DryRun
		if n == 1 && callsModel {
			a.warn("transcripts are sent, with keys and tokens masked, to " + req.Backend.Destination(a.getenv))
		}
		fmt.Fprintf(a.Stderr, "[%d/%d] %s\n", n, of, text.Line(filepath.Base(path)))
	}
	cmd := &cobra.Command{
		Use:   name + " [TRANSCRIPT...]",
		Short: short,
		Args:  cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			req.Transcripts = args
			done, err := project.Capture().Backfill(ctx, *req)
			if err != nil {
				return err
			}
			return emit(a, done, func(p *page) { p.backfilled(done, req.Backend) })
		}),
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "say what would be done, and write and send nothing")
	cmd.Flags().IntVarP(&req.Limit, "limit", "n", 0, "read only this many of the newest transcripts")
	return cmd
}

func (p *page) backfilled(done coord.Backfilled, backend model.Backend) {
	read := text.Count(done.Transcripts, "transcript")
	added := entryCount(done.Entries) + " and " + text.Count(done.Issues, "issue")
	switch {
	case done.Transcripts == 0:
		p.line("No Claude Code transcripts of this project were found.")
	case done.DryRun && backend != model.Heuristic:
		p.line("Would make %s for %s.", text.Count(done.ModelCalls, "model call"), read)
	case done.DryRun:
		p.line("Would add %s from %s.", added, read)
	case done.Entries == 0:
		p.line("Nothing new in %s.", read)
	default:
		p.line("Added %s from %s. Look them over with: td suggestions", added, read)
	}
	if done.Unanswered > 0 {
		p.line("%s gave no usable answer. The next run asks again; TD_DREAM_MODEL chooses another model.",
			text.Count(done.Unanswered, "model call"))
	}
}
