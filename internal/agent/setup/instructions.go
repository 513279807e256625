package setup

import (
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup/edit"
)

// Instructions is the block that set-up puts in an agent's instruction file. Whoever rewords a line
// must keep the old one in [block], or set-up will take it for the user's and leave it in their files.
//
//go:embed instructions.md
var Instructions string

const (
	sharedFile   = "AGENTS.md"
	sharedImport = "@" + sharedFile
)

func block() edit.Block { return edit.Block{Own: sharedImport + "\n" + Instructions} }

// instructionsPart puts the block in the file that [blockFile] names.
func instructionsPart(file agent.Instructions) part {
	add := func(text string) (string, error) { return block().Set(text, Instructions) }
	return part{path: blockFile(file), add: add, remove: block().Remove}
}

// importPart is for an agent's own file when the block is in AGENTS.md. It leaves no
// more there than the line that imports that file, and not even that if the user has one.
func importPart(file agent.Instructions) part {
	add := func(text string) (string, error) {
		rest, err := block().Remove(text)
		if err != nil || importsShared(rest) {
			return rest, err
		}
		return block().Set(text, sharedImport+"\n")
	}
	return part{path: file.Path, add: add, remove: block().Remove}
}

// blockFile is the file in which the agent is to find the block. That is usually its own, such as CLAUDE.md.
// It is AGENTS.md if CLAUDE.md imports that, since a block in both would be read twice, and also if a new
// CLAUDE.md would keep the agent from reading AGENTS.md. In that case importPart adds the import.
func blockFile(file agent.Instructions) string {
	shared := filepath.Join(filepath.Dir(file.Path), sharedFile)
	if !file.Imports || resolve(shared) == resolve(file.Path) {
		return file.Path
	}
	if importsShared(readText(file.Path)) || hidesFallback(file) {
		return shared
	}
	return file.Path
}

// hidesFallback reports whether a file that holds only the block would keep the agent from the user's instructions.
func hidesFallback(file agent.Instructions) bool {
	return !hasOwnWords(readText(file.Path)) && hasOwnWords(readText(file.Fallback))
}

func importsShared(text string) bool {
	inCode := false
	for line := range strings.Lines(edit.Normalize(text)) {
		words := strings.TrimSpace(line)
		if strings.HasPrefix(words, "```") {
			inCode = !inCode
		}
		isImport := words == sharedImport || words == "@./"+sharedFile
		if isImport && !inCode {
			return true
		}
	}
	return false
}

// hasOwnWords reports whether the text has anything that the user wrote.
func hasOwnWords(text string) bool {
	rest, _ := block().Remove(text)
	return edit.Normalize(rest) != ""
}
