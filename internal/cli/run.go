package cli

import (
	"context"
	"errors"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/internal/supervise"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
)

func (a *app) runCommand() *cobra.Command {
	cfg := supervise.Config{
		WorkerFlags: map[session.Kind][]string{}, ReviewerFlags: map[session.Kind][]string{},
		Limits: schedule.Limits{Time: time.Hour, Silence: 15 * time.Minute},
	}
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Drain the backlog with agents that work, review and land",
		Long: "Give each ready issue a workspace and a headless agent, run land.check, have another agent review\n" +
			"that exact commit, and land it or send it back. With no --agent it uses the agents that are installed.\n" +
			"Ctrl-C lets what is running finish, and a second ends it. The next td run carries on.",
		Example: "  td run --agent claude --agent codex -j 4\n" +
			"  td run --agent-command '~/bin/my-agent' --reviewer none --filter 'label = docs'",
	}
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
		if err := checkRunFlags(cmd, cfg); err != nil {
			return err
		}
		cfg.Project, cfg.Env = project, a.Env
		if !dryRun {
			return a.supervise(ctx, cfg)
		}
		preview, err := supervise.DryRun(ctx, cfg)
		if err != nil {
			return err
		}
		return emit(a, preview, func(p *page) { p.runPreview(preview) })
	})
	agentFlags(cmd.Flags(), &cfg)
	boundFlags(cmd.Flags(), &cfg.Limits)
	cmd.Flags().Var(parsed(&cfg.Filter, "query", query.Parse), "filter", "take only the issues that match this TDQ")
	cmd.Flags().BoolVar(&cfg.Watch, "watch", false, "keep waiting for new work")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the order of work and the command lines, and start nothing")
	aliasFlags(cmd, map[string][]string{
		"attempts": {"max-attempts"}, "rounds": {"max-rounds", "review-rounds"}, "timeout": {"time-limit"},
	})
	cmd.AddCommand(a.runLogCommand())
	return cmd
}

// agentFlags declares the flags that say who works and who reviews. Each may be repeated.
func agentFlags(flags *pflag.FlagSet, cfg *supervise.Config) {
	workers := parsedList(&cfg.Workers, "name[:model]", parseProgram)
	flags.Var(workers, "agent", "an agent to do the work: claude, codex, gemini, opencode, copilot or cursor")
	flags.Var(scriptFlag(&cfg.Workers), "agent-command", "a shell command to do the work, with the prompt on its stdin")
	flags.Var(extraFlag(cfg.WorkerFlags), "agent-flag", "add an argument to that agent's command line, as a worker")

	reviewers := parsedList(&cfg.Reviewers, "name[:model]", parseProgram)
	orNone := flagValue{reviewers.kind, func(s string) error {
		if strings.EqualFold(strings.TrimSpace(s), "none") {
			cfg.NoReviewers = true
			return nil
		}
		return reviewers.set(s)
	}}
	flags.Var(orNone, "reviewer", "an agent to review, or none to leave that to a person (default: another kind)")
	flags.Var(scriptFlag(&cfg.Reviewers), "reviewer-command", "a shell command to review, with td approve or td reject")
	flags.Var(extraFlag(cfg.ReviewerFlags), "reviewer-flag", "add an argument to that agent's command line, as a reviewer")
}

func parseProgram(s string) (supervise.Program, error) {
	choice, err := agent.ParseChoice(s)
	return supervise.Program{Choice: choice}, err
}

func scriptFlag(into *[]supervise.Program) flagValue {
	return flagValue{"command", func(s string) error {
		if strings.TrimSpace(s) == "" {
			return errors.New("the command is empty")
		}
		*into = append(*into, supervise.Program{Script: s})
		return nil
	}}
}

func extraFlag(into map[session.Kind][]string) flagValue {
	return flagValue{"name=argument", func(s string) error {
		name, argument, found := strings.Cut(s, "=")
		if !found || strings.HasPrefix(name, "-") {
			return errors.New("say which agent it is for, as in claude=--max-turns=40")
		}
		choice, err := agent.ParseChoice(name)
		into[choice.Kind] = append(into[choice.Kind], argument)
		return err
	}}
}

func boundFlags(flags *pflag.FlagSet, limits *schedule.Limits) {
	flags.IntVarP(&limits.Jobs, "jobs", "j", 1, "how many workers run at once")
	flags.IntVar(&limits.PerIssue.Attempts, "attempts", 3, "how many failed attempts block an issue")
	flags.IntVar(&limits.PerIssue.Rounds, "rounds", 3, "how many rejections by a reviewer block an issue")
	flags.Var(parsed(&limits.Time, "duration", text.ParseDuration), "timeout",
		"the time limit for each worker, reviewer, check, commit and workspace.setup (default 1h)")
	flags.Var(parsed(&limits.Silence, "duration", text.ParseDuration), "silence",
		"how long a known agent may say nothing while it runs no command (default 15m)")
	flags.Var(parsed(&limits.Budget, "dollars", parseDollars), "budget", "stop once the agents report this cost")
	flags.IntVar(&limits.MaxIssues, "max-issues", 0, "take no more than this many issues")
}

func parseDollars(s string) (float64, error) {
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(s), "$"), 64)
	if err != nil || !(dollars > 0) || math.IsInf(dollars, 0) {
		return 0, errors.New("give an amount above zero, such as 20 or 2.50")
	}
	return dollars, nil
}

func checkRunFlags(cmd *cobra.Command, cfg supervise.Config) error {
	const mostJobs = 256
	limits := cfg.Limits
	switch {
	case limits.Jobs < 1 || limits.Jobs > mostJobs:
		return usageError(cmd, "-j goes from 1 to %d, not %d", mostJobs, limits.Jobs)
	case limits.PerIssue.Attempts < 1 || limits.PerIssue.Rounds < 1:
		return usageError(cmd, "--attempts and --rounds must be 1 or more")
	case cmd.Flags().Changed("max-issues") && limits.MaxIssues < 1:
		return usageError(cmd, "--max-issues must be 1 or more")
	case limits.Time <= 0:
		return usageError(cmd, "--timeout must be longer than nothing")
	case cfg.NoReviewers && len(cfg.Reviewers) > 0:
		return usageError(cmd, "--reviewer none cannot go with another reviewer")
	default:
		return nil
	}
}

// supervise runs to the end and prints the summary. Events and the live table go to stderr.
func (a *app) supervise(ctx context.Context, cfg supervise.Config) error {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	// Under nohup a hangup is ignored, and catching it would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Left alone, a closed pipe would kill the run at its next event, and leave its agents running.
	closedPipe := make(chan os.Signal, 1)
	signal.Notify(closedPipe, syscall.SIGPIPE)
	defer signal.Stop(closedPipe)

	// A run keeps about a megabyte, so by default it would collect garbage a dozen times an issue. But when twenty
	// steps read a long backlog at once, four times what they hold is too much, and the limit has it collect sooner.
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(56 << 20)

	cfg.Signals, cfg.Display = signals, a.newRunDisplay()
	summary, err := supervise.Run(ctx, cfg)
	if err != nil {
		return err
	}
	err = emit(a, summary, func(p *page) { p.runSummary(summary) })
	if err == nil && !summary.Succeeded() {
		return exitStatus(1)
	}
	return err
}
