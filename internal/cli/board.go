package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

func (a *app) boardCommand() *cobra.Command {
	return group("board", "Save queries, and show them in swimlanes",
		a.boardCreateCommand(), a.boardListCommand(), a.boardShowCommand(), a.boardEditCommand(),
		a.boardDeleteCommand(), a.boardMoveCommand(), a.boardUnpositionCommand())
}

func (a *app) boardMoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "move BOARD ID POSITION",
		Short: "Put an issue at a position, from 1, in its lane",
		Args:  cobra.ExactArgs(3),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			position, err := strconv.Atoi(args[2])
			if err != nil {
				return fault.New(fault.Usage, "the position must be a number, not %q", args[2]).
					WithHint("an issue changes lane with its status: td start, td review, td block")
			}
			return a.emitBoardChange(project.Boards().Move(ctx, args[0], args[1], position))
		}),
	}
}

func (a *app) boardUnpositionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unposition BOARD ID",
		Short: "Return an issue to where the query sorts it",
		Args:  cobra.ExactArgs(2),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			return a.emitBoardChange(project.Boards().Unposition(ctx, args[0], args[1]))
		}),
	}
}

func (a *app) emitBoardChange(r coord.BoardResult, err error) error {
	if err != nil {
		return err
	}
	return emit(a, r, func(p *page) {
		already := ""
		if r.Repeated {
			already = " (already there)"
		}
		p.line("%s board %s (%s)%s", strings.ToUpper(string(r.Action)), r.Board.Slug(), r.ID, already)
	})
}

func declareBoardFields(cmd *cobra.Command, fields *coord.BoardFields) {
	flags := cmd.Flags()
	flags.VarP(optional(&fields.Query, "query", verbatim[string]), "query", "q", "the TDQ that chooses its issues")
	flags.Var(optional(&fields.ViewMode, "mode", query.ParseViewMode), "view-mode",
		"swimlanes, or backlog for one list")
	aliasFlags(cmd, map[string][]string{"query": {"filter"}})
}

func (a *app) boardCreateCommand() *cobra.Command {
	var fields coord.BoardFields
	cmd := &cobra.Command{
		Use:     "create NAME",
		Aliases: []string{"add", "new"},
		Short:   "Save a query as a board",
		Args:    cobra.ExactArgs(1),
		Example: `  td board create "Sprint 3" --query 'labels = sprint-3'`,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			fields.Name = &args[0]
			return a.emitBoardChange(project.Boards().Create(ctx, fields))
		}),
	}
	declareBoardFields(cmd, &fields)
	return cmd
}

func (a *app) boardEditCommand() *cobra.Command {
	var fields coord.BoardFields
	cmd := &cobra.Command{
		Use:     "edit BOARD",
		Aliases: []string{"update"},
		Short:   "Change a board's name, query or layout",
		Args:    cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			if fields == (coord.BoardFields{}) {
				return fault.New(fault.Usage, "nothing to change").WithHint("give --name, --query or --view-mode")
			}
			return a.emitBoardChange(project.Boards().Edit(ctx, args[0], fields))
		}),
	}
	cmd.Flags().VarP(optional(&fields.Name, "text", verbatim[string]), "name", "n", "its new name")
	declareBoardFields(cmd, &fields)
	return cmd
}

func (a *app) boardDeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "delete BOARD",
		Aliases: []string{"rm", "remove"},
		Short:   "Remove a board, and none of its issues",
		Args:    cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			return a.emitBoardChange(project.Boards().Delete(ctx, args[0]))
		}),
	}
}

func (a *app) boardListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the boards",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			boards, err := project.Boards().List(ctx)
			if err != nil {
				return err
			}
			return emit(a, boards, func(p *page) {
				rows := make([][]cell, len(boards))
				for n, board := range boards {
					rows[n] = []cell{{board.Slug(), blue}, {board.Name, plain}, {board.Query, faint}}
				}
				p.table("", rows)
			})
		}),
	}
}

func (a *app) boardShowCommand() *cobra.Command {
	var f coord.BoardFilter
	cmd := &cobra.Command{
		Use:     "show BOARD",
		Aliases: []string{"view"},
		Short:   "Show a board's issues, in swimlanes by status",
		Args:    cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			view, err := project.Boards().Show(ctx, strings.Join(args, " "), f)
			if err != nil {
				return err
			}
			return a.emitBoard(view)
		}),
	}
	cmd.Flags().VarP(parsedList(&f.Statuses, "list", todo.ParseStatus), "status", "s", "only these statuses")
	cmd.Flags().BoolVarP(&f.All, "all", "a", false, "closed issues too")
	cmd.Flags().IntVarP(&f.Limit, "limit", "n", defaultLimit, "the most to show in a lane, or 0 for all")
	return cmd
}

// emitBoard prints a board. Its JSON is one flat list of cards, and not a list of lanes.
func (a *app) emitBoard(view coord.BoardView) error {
	type card struct {
		Board query.BoardID `json:"board_id"`
		// Position is within the lane. Placed says that someone chose it with td board move.
		Position int         `json:"position"`
		Placed   bool        `json:"has_position"`
		Issue    *todo.Issue `json:"issue"`
	}
	cards := []card{}
	rest := 0
	for _, lane := range view.Lanes {
		rest += lane.Total - len(lane.Issues)
		for n := range lane.Issues {
			issue := &lane.Issues[n]
			placed := slices.Contains(view.Board.Order, issue.ID)
			cards = append(cards, card{Board: view.Board.ID, Position: n + 1, Placed: placed, Issue: issue})
		}
	}
	if rest > 0 && a.wantsJSON() {
		a.warn(andMore(rest))
	}
	return emit(a, cards, func(p *page) { p.board(view) })
}

func (p *page) board(view coord.BoardView) {
	p.put(bold, view.Board.Name)
	p.styledLine(faint, "%s", strings.TrimRight("  "+view.Board.Query, " "))
	rows := boardRows(view)
	if len(rows) == 0 {
		p.line("No issues on this board")
		return
	}
	// The lanes are laid out as one table, so that their columns line up.
	lines := p.tableLines("  ", rows)
	for _, lane := range view.Lanes {
		p.line("")
		if lane.Status != "" {
			p.styledLine(statusStyle(lane.Status), "%s (%d)", strings.ToUpper(spaced(lane.Status)), lane.Total)
		}
		shown := len(lane.Issues)
		p.out.WriteString(strings.Join(lines[:shown], ""))
		lines = lines[shown:]
		if lane.Total > shown {
			p.styledLine(faint, "  %s", andMore(lane.Total-shown))
		}
	}
}

// boardRows has a row for each issue of each lane, with its position first.
func boardRows(view coord.BoardView) [][]cell {
	var rows [][]cell
	for _, lane := range view.Lanes {
		status := cell{string(lane.Status), statusStyle(lane.Status)}
		for n := range lane.Issues {
			row := issueRow(&lane.Issues[n])
			if lane.Status != "" { // The lane's heading already gives the status.
				row = slices.DeleteFunc(row, func(c cell) bool { return c == status })
			}
			rows = append(rows, append([]cell{{strconv.Itoa(n + 1), faint}}, row...))
		}
	}
	return rows
}
