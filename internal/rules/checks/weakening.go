package checks

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Change is what a submission did to one file.
type Change struct {
	// Was is the file's earlier path, which is empty for a new file. Path is empty for a deleted one.
	Was, Path string
	// Edited is false for a file that was only moved.
	Edited bool
	// Before and After are the file's contents. They are needed only where [MayHoldTests] says so of Was.
	Before, After string
}

// Weakening lists the changes by which a submission could make its check pass without being right.
// Most are innocent, and it is for the reviewer to say.
type Weakening struct {
	DeletedTests, ChangedTests []string
	// CheckFiles are those that the command names.
	CheckFiles []string
}

// FindWeakening picks out such changes. Adding to a test file counts as changing it, since one new line can skip a
// test. A test that is renamed to something that is no test counts as deleted.
func FindWeakening(changes []Change, command string) Weakening {
	var found Weakening
	named := namedBy(command)
	for _, change := range changes {
		testsBefore, testsAfter := inlineTests(change.Before), inlineTests(change.After)
		hadTests := isTest(change.Was) || testsBefore != ""
		hasTests := isTest(change.Path) || testsAfter != ""
		testsEdited := (isTest(change.Was) && change.Edited) || testsBefore != testsAfter
		switch {
		case hadTests && !hasTests:
			found.DeletedTests = append(found.DeletedTests, change.Was)
		case hadTests && testsEdited:
			found.ChangedTests = append(found.ChangedTests, change.Path)
		}
		for _, file := range slices.Compact([]string{change.Was, change.Path}) {
			if file != "" && slices.ContainsFunc(named, func(word string) bool { return refersTo(word, file) }) {
				found.CheckFiles = append(found.CheckFiles, file)
			}
		}
	}
	return found
}

// isTest goes by the conventions of the common languages: a directory such as tests/, or a name such as env_test.go,
// test_env.py, env.spec.ts or EnvTest.java.
func isTest(file string) bool {
	dir, name := path.Split(file)
	for part := range strings.SplitSeq(strings.ToLower(dir), "/") {
		testDir := slices.Contains([]string{"test", "tests", "__tests__", "testdata", "spec", "e2e", "__snapshots__"}, part)
		if testDir || strings.HasSuffix(part, ".tests") {
			return true
		}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	if strings.HasSuffix(stem, "Test") || strings.HasSuffix(stem, "Tests") || strings.HasSuffix(stem, "Spec") {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return strings.ContainsRune("._-", r) })
	if len(words) == 0 {
		return false
	}
	first, last := words[0], words[len(words)-1]
	isSpec := last == "spec" && len(words) > 1 // spec.md alone is a document
	return isSpec || first == "test" || slices.Contains([]string{"test", "tests", "unittest", "conftest"}, last)
}

// namedBy lists the words of a shell command that may be files, and the files that hold its programs' recipes.
func namedBy(command string) []string {
	words := strings.FieldsFunc(command, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(";&|()<>'\"`=", r)
	})
	var named []string
	for _, word := range words {
		named = append(named, path.Clean(word))
		named = append(named, recipesOf(path.Base(word))...)
	}
	return named
}

func recipesOf(program string) []string {
	switch program {
	case "make", "gmake":
		return []string{"Makefile", "makefile", "GNUmakefile"}
	case "npm", "pnpm", "yarn", "bun":
		return []string{"package.json"}
	case "just":
		return []string{"justfile", "Justfile"}
	case "task":
		return []string{"Taskfile.yml", "Taskfile.yaml"}
	case "rake":
		return []string{"Rakefile"}
	case "tox":
		return []string{"tox.ini"}
	case "pytest":
		return []string{"pytest.ini", "conftest.py"}
	default:
		return nil
	}
}

// refersTo allows for a command that changes directory first, as in "cd web && ./check.sh", and for one that puts
// something before the path, as in "$PWD/check.sh".
func refersTo(word, file string) bool {
	matches, _ := path.Match(word, file) // a word that is no valid pattern can still be a name
	return matches || word == file || strings.HasSuffix(file, "/"+word) || strings.HasSuffix(word, "/"+file)
}
