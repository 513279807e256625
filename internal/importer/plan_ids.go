package importer

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/todo"
)

// isValidID reports whether an id from a source can be kept as an id here.
func isValidID(id todo.ID) bool {
	parsed, ok := todo.ParseID(string(id))
	return ok && parsed == id && len(id) <= 64
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:8])
}

// candidateID returns the nth id to try for an issue: first the one it has, if that is valid, and then hashes of it.
// Nothing is random, so an import gives the same ids on every machine, and a second import tries the same ids in the
// same order and finds the first one's issues.
func candidateID(old todo.ID, n int) todo.ID {
	if n == 0 && isValidID(old) {
		return old
	}
	return todo.ID("td-" + digest(fmt.Sprint(strings.ToLower(string(old)), " ", n))[:6])
}

// isKnownAs reports whether an issue has an id as its own, or as an alias.
func isKnownAs(issue *todo.Issue, id todo.ID) bool {
	isAlias := func(alias string) bool { return strings.EqualFold(alias, string(id)) }
	return issue.ID == id || slices.ContainsFunc(issue.Aliases, isAlias)
}

// placeAll finds the id here of each valid draft, and skips the others.
func (p *planner) placeAll() []*placedDraft {
	var issues []*placedDraft
	for _, st := range p.source.stubs {
		if st.invalid != nil {
			d := p.source.shelf.get(st)
			p.source.shelf.fetchEntries(d)
			p.skipIssue(d, d.name(), st.invalid.Error())
			continue
		}
		issue := p.place(st)
		// If the file has two different issues with one id, references to that id mean the first.
		if p.source.firstByID[st.id] == st {
			p.ids[st.id] = issue.id
		} else {
			issue.clashes = true
		}
		issues = append(issues, issue)
	}
	return issues
}

// place tries a draft's candidate ids in turn, until it finds one that is free or the draft's own earlier import.
func (p *planner) place(st *stub) *placedDraft {
	old := st.id
	issue := &placedDraft{source: st, name: st.name(), status: st.status}
	for n := 0; ; n++ {
		issue.id = candidateID(old, n)
		if p.given[issue.id] {
			continue
		}
		existing := p.store.Issue(issue.id)
		if existing == nil {
			neededByAnother := issue.id != old && p.source.firstByID[issue.id] != nil
			if neededByAnother {
				continue
			}
			p.given[issue.id] = true
			return issue
		}
		if !isKnownAs(existing, old) {
			continue
		}
		if sameIssue(existing, st.title, st.createdAt) {
			issue.existing = summaryOf(existing)
			return issue
		}
		issue.clashes = true
	}
}

// resolve returns our id for the issue that the source means by an id. It looks in the file, and then in the store,
// where an earlier import may have put it.
func (p *planner) resolve(old todo.ID) (todo.ID, bool) {
	if id, ok := p.ids[old]; ok || old == "" {
		return id, ok
	}
	id, lookedUp := p.elsewhere[old]
	if !lookedUp {
		id = p.lookUp(old)
		p.elsewhere[old] = id
	}
	return id, id != ""
}

// lookUp returns the id that an earlier import gave to an issue, or "".
func (p *planner) lookUp(old todo.ID) todo.ID {
	for n := 0; ; n++ {
		id := candidateID(old, n)
		existing := p.store.Issue(id)
		if existing == nil {
			return ""
		}
		if isKnownAs(existing, old) {
			return id
		}
	}
}
