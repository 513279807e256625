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
		p.countKept(Boards, isNew)
		board.Order = p.resolveAll(Positions, board.Name, board.Order, isNew)
		if !isNew {
			continue
		}
		if _, err := query.Parse(board.Query); err != nil {
			p.adjust(board.Name, "the board's query is not valid here: mend it with td board edit NAME --query QUERY")
		}
		boards = append(boards, board)
		p.plan.Boards = append(p.plan.Boards, board)
	}
}

// resolveAll turns the issues of a board or a work session into our ids.
func (p *planner) resolveAll(kind Kind, owner string, olds []todo.ID, isNew bool) []todo.ID {
	ids := []todo.ID{}
	for _, old := range olds {
		if id, found := p.resolve(old); found {
			ids = append(ids, id)
			p.countKept(kind, isNew)
		} else {
			p.skip(kind, fmt.Sprintf("%s in %s", old, owner), missingIssue)
		}
	}
	return ids
}

// noteID makes an id from a seed, so that every import gives a note the same one.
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
		note.ID = placeNote(note, notes)
		_, present := notes[note.ID]
		p.countKept(Notes, !present)
		if present {
			continue
		}
		note.UpdatedAt = firstKnown(note.UpdatedAt, note.CreatedAt, p.now)
		note.CreatedAt = firstKnown(note.CreatedAt, p.now)
		notes[note.ID] = note
		p.plan.Notes = append(p.plan.Notes, note)
	}
}

// placeNote returns the id that a note has here: its own, unless it has none or a different note has that id. Then it
// tries hashes of the id in turn, as for an issue.
func placeNote(note todo.Note, notes map[todo.NoteID]todo.Note) todo.NoteID {
	for id := note.ID; ; id = noteID(string(id)) {
		other, taken := notes[id]
		takenByAnother := taken && !other.CreatedAt.Equal(note.CreatedAt) && other.Content != note.Content
		if id != "" && !takenByAnother {
			return id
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
		takenByAnother := taken && !other.StartedAt.Equal(work.StartedAt)
		if work.ID == "" || takenByAnother {
			p.skip(WorkSessions, string(work.ID)+" "+work.Name,
				"another work session has its id; its logs are on its issues")
			p.count(Tags).Skipped += len(work.Issues)
			continue
		}
		p.countKept(WorkSessions, !taken)
		work.Issues = p.resolveAll(Tags, string(work.ID), work.Issues, !taken)
		if !taken {
			known[work.ID] = work
			p.plan.WorkSessions = append(p.plan.WorkSessions, work)
		}
	}
}
