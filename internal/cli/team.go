package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "team",
		Short: "Share one backlog among clones, through PostgreSQL",
		Long: "Share one backlog among clones, through PostgreSQL.\n\n" +
			"The password comes from the URL, PGPASSWORD or ~/.pgpass. A server on another machine needs verified TLS, " +
			"unless the URL has an sslmode. `td team init` needs CREATE on the database. Anyone else needs USAGE on the " +
			"schema tandem; SELECT, INSERT and UPDATE on its tables; and DELETE on tandem.leases and tandem.clones. " +
			"Whoever can write to the database is trusted.",
		RunE: a.inProject(a.showTeam),
	}
	status := &cobra.Command{
		Use:   "status",
		Short: "Show the team's clones, who is alive in each, and the round trip",
		RunE:  a.inProject(a.showTeam),
	}
	cmd.AddCommand(a.teamInitCommand(), a.teamJoinCommand(), status, a.teamLeaveCommand())
	return cmd
}

func (a *app) teamInitCommand() *cobra.Command {
	var address coord.TeamAddress
	cmd := &cobra.Command{
		Use:     "init [URL]",
		Short:   "Move this project's history into a database, or send a restored one what it lost",
		Example: "  td team init postgres://tandem@db.example.com/tandem",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			address.URL = firstArg(args)
			team, err := coord.InitTeam(cmd.Context(), a.options(), address)
			if err != nil {
				return err
			}
			return emit(a, team, func(p *page) {
				p.line("SHARED %s of project %s at %s", text.Count(int(team.Records), "record"), team.Project, team.Database)
				if address.Project == "" {
					p.line("In each other clone, run: td team join URL")
				} else {
					p.line("In each other clone, run: td team join URL --project %s", text.ShellPath(team.Project))
				}
			})
		},
	}
	projectFlag(cmd, &address)
	return cmd
}

func (a *app) teamJoinCommand() *cobra.Command {
	var address coord.TeamAddress
	var setAside bool
	cmd := &cobra.Command{
		Use:   "join [URL]",
		Short: "Make this clone a member of a team, or change how it reaches the database",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			address.URL = firstArg(args)
			team, err := coord.JoinTeam(cmd.Context(), a.options(), address, setAside)
			if err != nil {
				return err
			}
			return emit(a, team, func(p *page) {
				p.line("JOINED project %s at %s as clone %s, with %s",
					team.Project, team.Database, team.Clone, text.Count(int(team.Records), "record"))
				if team.SetAside != "" {
					p.line("This clone's earlier history is kept in %s", team.SetAside)
				}
				p.unaccepted(team.Unaccepted)
			})
		},
	}
	projectFlag(cmd, &address)
	cmd.Flags().BoolVar(&setAside, "set-aside", false, "keep history that the team lacks in a file, and join without it")
	return cmd
}

func projectFlag(cmd *cobra.Command, address *coord.TeamAddress) {
	cmd.Flags().StringVar(&address.Project, "project", "",
		"the project's `name` in the database (default: from the repository's first commit)")
}

func (a *app) showTeam(ctx context.Context, project *coord.Project, _ []string) error {
	team, err := project.Teams().Status(ctx)
	if err != nil {
		return err
	}
	return emit(a, team, func(p *page) {
		if !team.Member {
			p.line("This clone is not in a team. Start one with `td team init URL`, or join one with `td team join URL`.")
			return
		}
		p.line("TEAM project %s at %s: %s, round trip %.1f ms",
			team.Project, team.Database, text.Count(int(team.Records), "record"), team.RoundTripMS)
		for _, clone := range team.Clones {
			seen := "seen " + ago(clone.SeenAt)
			if clone.Current {
				seen = "this one"
			}
			p.heading("Clone %s on %s (%s)", clone.ID, clone.Host, seen)
			p.sessions("  ", clone.Sessions)
			if len(clone.Sessions) == 0 {
				p.styledLine(faint, "  nobody is alive")
			}
		}
		p.unaccepted(team.Unaccepted)
	})
}

func (p *page) unaccepted(commands []coord.Setting) {
	if len(commands) > 0 {
		p.heading("These were set in another clone, and run here only after `td config accept KEY`:")
	}
	for _, command := range commands {
		p.indented("  "+command.Key+" = ", command.Value)
	}
}

func (a *app) teamLeaveCommand() *cobra.Command {
	type answer struct {
		Left bool `json:"left"`
	}
	var force bool
	cmd := &cobra.Command{
		Use:   "leave",
		Short: "Make this clone a lone project again, with the whole history",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			left, err := project.Teams().Leave(ctx, force)
			if err != nil {
				return err
			}
			return emit(a, answer{left}, func(p *page) {
				if left {
					p.line("LEFT the team. This clone keeps the history, and what it does from here on is its own.")
				} else {
					p.line("This clone is not in a team.")
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "do not ask the database; keep the history as far as this clone has it")
	return cmd
}
