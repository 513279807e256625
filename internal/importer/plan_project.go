package importer

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

func (p *planner) planBoards() {
	boards := p.store.Boards()
	for _, board := range p.source.boards {
		isNew := !slices.ContainsFunc(boards, func(other query.Board) bool { return other.ID == board.ID })
		if err := board.Validate(boards); err != nil {
			p.skip(Boards, board.Name, err.Error())
			p.count(Positions).Skipped += len(board.Order)
			continue
		}
		p.take(Boards, isNew)
		board.Order = p.resolveAll(Positions, board.Name, board.Order, isNew)
		if isNew {
			if _, err := query.Parse(board.Query); err != nil {
				p.adjust(board.Name, "the board's query is not valid here: mend it with td board edit NAME --query QUERY")
			}
			boards = append(boards, board)
			p.plan.Boards = append(p.plan.Boards, board)
		}
	}
}

// resolveAll turns the issues of a board or a work session into our ids.
func (p *planner) resolveAll(kind Kind, owner string, olds []todo.ID, isNew bool) []todo.ID {
	ids := []todo.ID{}
	for _, old := range olds {
		if id, found := p.resolve(old); found {
			ids = append(ids, id)
			p.take(kind, isNew)
		} else {
			p.skip(kind, fmt.Sprintf("%s in %s", old, owner), missingIssue)
		}
	}
	return ids
}

func noteID(seed string) todo.NoteID { return todo.NoteID("nt-" + digest(seed)[:6]) }

func (p *planner) planNotes() {
	notes := map[todo.NoteID]todo.Note{}
	for _, note := range p.store.Notes() {
		notes[note.ID] = note
	}
	for _, note := range p.source.notes {
		if err := text.Check("the note", note.Title+note.Content); err != nil {
			p.skip(Notes, string(note.ID), err.Error())
			continue
		}
		other, taken := notes[note.ID]
		for note.ID == "" || taken && !other.CreatedAt.Equal(note.CreatedAt) && other.Content != note.Content {
			note.ID = noteID(string(note.ID))
			other, taken = notes[note.ID]
		}
		if p.take(Notes, !taken); !taken {
			note.CreatedAt, note.UpdatedAt = firstTime(note.CreatedAt, p.now), firstTime(note.UpdatedAt, note.CreatedAt, p.now)
			notes[note.ID] = note
			p.plan.Notes = append(p.plan.Notes, note)
		}
	}
}

func (p *planner) planWorkSessions() {
	known := map[todo.WorkSessionID]todo.WorkSession{}
	for _, work := range p.store.WorkSessions() {
		known[work.ID] = work
	}
	for _, work := range p.source.workSessions {
		other, taken := known[work.ID]
		if work.ID == "" || taken && !other.StartedAt.Equal(work.StartedAt) {
			p.skip(WorkSessions, string(work.ID)+" "+work.Name, "another work session has its id; its logs are on its issues")
			p.count(Tags).Skipped += len(work.Issues)
			continue
		}
		p.take(WorkSessions, !taken)
		work.Issues = p.resolveAll(Tags, string(work.ID), work.Issues, !taken)
		if !taken {
			known[work.ID] = work
			p.plan.WorkSessions = append(p.plan.WorkSessions, work)
		}
	}
}
