package api

import (
	"io"

	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/internal/importer/archive"
)

// Archive is history taken out of a store, to be written as JSON or Markdown.
type Archive = archive.Archive

// ArchivedIssue is one issue of an [Archive], and everything kept about it.
type ArchivedIssue = archive.Record

// Export is a request to write history out.
type Export struct {
	// Issues, if there are any, limits it to theirs.
	Issues []string
	// Markdown asks for text for people to read, in place of JSON that can be imported.
	Markdown bool
}

// Importable is a file in which another tool keeps this project's history.
type Importable = importer.Candidate

// ImportFormat is what wrote a file: "tandem", "td-database", "td-export", "beads",
// "task-journal", "github", "markdown", "spec-kit", "task-master" or "backlog-md". A list of nothing is "empty".
type ImportFormat = importer.Format

// ImportCount says what became of the records of one kind.
type ImportCount = importer.Count

// ImportRemark names the records that were treated in one way, and says why.
type ImportRemark = importer.Remark

// ImportedIssue is an item of a plan, as the issue that it is or becomes, with the items below it.
type ImportedIssue = importer.Node

// Import is a request to import one file, or a directory of Backlog.md, whose format is told from its content.
type Import struct {
	Path string
	// Text, if not nil, is read in place of the file at Path.
	Text io.Reader
	// DryRun reports what would be imported, and stores nothing.
	DryRun bool
	// AsNew takes a plan for a new one, even if it looks like an edit of one that was imported before.
	AsNew bool
	// Progress, if not nil, is called as each step begins, and as it goes on.
	Progress func(step string)
}

// Imported says what became of every record in a file.
type Imported struct {
	Path    string         `json:"path"`
	Format  ImportFormat   `json:"format"`
	DryRun  bool           `json:"dry_run"`
	Counts  []ImportCount  `json:"counts"`
	Skipped []ImportRemark `json:"skipped"`
	// Adjusted records were imported, but not quite as they were written.
	Adjusted []ImportRemark `json:"adjusted"`
	// Tree is the items of a plan. Another tool's history has none.
	Tree []ImportedIssue `json:"tree,omitempty"`
}
