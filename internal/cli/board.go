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
		a.boardCreateCommand(), a.boardListCommand(), a.boardShowCommand(), a.boardEditCommand(), a.boardDeleteCommand(),
		a.boardWrite("move BOARD ID POSITION", "Put an issue at a position, from 1, in its lane", 3,
			func(ctx context.Context, b coord.Boards, args []string) (coord.BoardResult, error) {
				position, err := strconv.Atoi(args[2])
				if err != nil {
					return coord.BoardResult{}, fault.New(fault.Usage, "the position must be a number, not %q", args[2]).
						WithHint("an issue changes lane with its status: td start, td review, td block")
				}
				return b.Move(ctx, args[0], args[1], position)
			}),
		a.boardWrite("unposition BOARD ID", "Return an issue to where the query sorts it", 2,
			func(ctx context.Context, b coord.Boards, args []string) (coord.BoardResult, error) {
				return b.Unposition(ctx, args[0], args[1])
			}),
	)
}

func (a *app) boardWrite(use, short string, args int, do func(context.Context, coord.Boards, []string) (coord.BoardResult, error)) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: cobra.ExactArgs(args),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			r, err := do(ctx, p.Boards(), args)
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
		}),
	}
}

func declareBoardFields(cmd *cobra.Command, fields *coord.BoardFields) {
	cmd.Flags().VarP(optional(&fields.Query, "query", verbatim[string]), "query", "q", "the TDQ that chooses its issues")
	cmd.Flags().Var(optional(&fields.ViewMode, "mode", query.ParseViewMode), "view-mode", "swimlanes, or backlog for one list")
	spellings(cmd, map[string][]string{"query": {"filter"}})
}

func (a *app) boardCreateCommand() *cobra.Command {
	var fields coord.BoardFields
	cmd := a.boardWrite("create NAME", "Save a query as a board", 1,
		func(ctx context.Context, b coord.Boards, args []string) (coord.BoardResult, error) {
			fields.Name = &args[0]
			return b.Create(ctx, fields)
		})
	cmd.Aliases, cmd.Example = []string{"add", "new"}, `  td board create "Sprint 3" --query 'labels = sprint-3'`
	declareBoardFields(cmd, &fields)
	return cmd
}

func (a *app) boardEditCommand() *cobra.Command {
	var fields coord.BoardFields
	cmd := a.boardWrite("edit BOARD", "Change a board's name, query or layout", 1,
		func(ctx context.Context, b coord.Boards, args []string) (coord.BoardResult, error) {
			if fields == (coord.BoardFields{}) {
				return coord.BoardResult{}, fault.New(fault.Usage, "nothing to change").WithHint("give --name, --query or --view-mode")
			}
			return b.Edit(ctx, args[0], fields)
		})
	cmd.Aliases = []string{"update"}
	cmd.Flags().VarP(optional(&fields.Name, "text", verbatim[string]), "name", "n", "its new name")
	declareBoardFields(cmd, &fields)
	return cmd
}

func (a *app) boardDeleteCommand() *cobra.Command {
	cmd := a.boardWrite("delete BOARD", "Remove a board, and none of its issues", 1,
		func(ctx context.Context, b coord.Boards, args []string) (coord.BoardResult, error) {
			return b.Delete(ctx, args[0])
		})
	cmd.Aliases = []string{"rm", "remove"}
	return cmd
}

func (a *app) boardListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the boards",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			boards, err := p.Boards().List(ctx)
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
		Use: "show BOARD", Aliases: []string{"view"}, Short: "Show a board's issues, in swimlanes by status", Args: cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			view, err := p.Boards().Show(ctx, strings.Join(args, " "), f)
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

func (a *app) emitBoard(view coord.BoardView) error {
	type card struct {
		Board query.BoardID `json:"board_id"`
		// Position is within the lane. Placed says that someone chose it.
		Position int         `json:"position"`
		Placed   bool        `json:"has_position"`
		Issue    *todo.Issue `json:"issue"`
	}
	cards, rest := []card{}, 0
	for _, lane := range view.Lanes {
		rest += lane.Total - len(lane.Issues)
		for n := range lane.Issues {
			issue := &lane.Issues[n]
			cards = append(cards, card{view.Board.ID, n + 1, slices.Contains(view.Board.Order, issue.ID), issue})
		}
	}
	if rest > 0 && a.wantsJSON() {
		a.warn(andMore(rest))
	}
	return emit(a, cards, func(p *page) { p.board(view) })
}

func (p *page) board(view coord.BoardView) {
	p.put(bold, view.Board.Name)
	p.toned(faint, "%s", strings.TrimRight("  "+view.Board.Query, " "))
	var rows [][]cell
	for _, lane := range view.Lanes {
		for n := range lane.Issues {
			row := issueRow(&lane.Issues[n])
			if lane.Status != "" {
				row = slices.DeleteFunc(row, func(c cell) bool { return c == cell{string(lane.Status), statusTone(lane.Status)} })
			}
			rows = append(rows, append([]cell{{strconv.Itoa(n + 1), faint}}, row...))
		}
	}
	if len(rows) == 0 {
		p.line("No issues on this board")
		return
	}
	lines := p.tableLines("  ", rows)
	for _, lane := range view.Lanes {
		if p.line(""); lane.Status != "" {
			p.toned(statusTone(lane.Status), "%s (%d)", strings.ToUpper(strings.ReplaceAll(string(lane.Status), "_", " ")), lane.Total)
		}
		p.out.WriteString(strings.Join(lines[:len(lane.Issues)], ""))
		if lines = lines[len(lane.Issues):]; lane.Total > len(lane.Issues) {
			p.toned(faint, "  %s", andMore(lane.Total-len(lane.Issues)))
		}
	}
}
