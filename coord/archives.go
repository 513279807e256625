package coord

import (
	"context"
	"io"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/archives"
)

// Archives brings history in from other tools, and takes it out again.
type Archives struct{ p *Project }

// Archives returns the handle.
func (p *Project) Archives() Archives { return Archives{p} }

// Export returns the project's whole history or, given any issues, only theirs.
func (a Archives) Export(ctx context.Context, refs ...string) (*Archive, error) {
	return archives.Export(ctx, a.p.engine, refs...)
}

// Write writes what [Archives.Export] would return, and says how many issues that has. It holds little in memory,
// however large the project is.
func (a Archives) Write(ctx context.Context, w io.Writer, req Export) (issues int, err error) {
	return archives.Write(ctx, a.p.engine, w, req)
}

// Find lists what there is to import in the places where other tools keep it.
func (a Archives) Find() []Importable {
	return archives.Find(a.p.engine)
}

// Import adds all that a file holds and the store does not, or nothing. It never
// changes the fields or the status of an issue that is already here.
func (a Archives) Import(ctx context.Context, req Import) (Imported, error) {
	return archives.Import(ctx, a.p.engine, req)
}

// Archive is history taken out of a store, to be written as JSON or Markdown.
type Archive = api.Archive

// ArchivedIssue is one issue of an [Archive], and everything kept about it.
type ArchivedIssue = api.ArchivedIssue

// Export is a request to write history out.
type Export = api.Export

// Importable is a file in which another tool keeps this project's history.
type Importable = api.Importable

// ImportFormat is what wrote a file: "tandem", "td-database", "td-export", "beads",
// "task-journal", "github", "markdown", "spec-kit", "task-master" or "backlog-md".
type ImportFormat = api.ImportFormat

// ImportCount says what became of the records of one kind.
type ImportCount = api.ImportCount

// ImportRemark names the records that were treated in one way, and says why.
type ImportRemark = api.ImportRemark

// ImportedIssue is an item of a plan, as the issue that it is or becomes, with the items below it.
type ImportedIssue = api.ImportedIssue

// Import is a request to import one file, or a directory of Backlog.md, whose format is told from its content.
type Import = api.Import

// Imported says what became of every record in a file.
type Imported = api.Imported
