package checks

import (
	"reflect"
	"strings"
	"testing"
)

func TestWhatIsATest(t *testing.T) {
	for _, file := range []string{
		"env_test.go", "test_env.py", "a/env.spec.ts", "env.test.tsx", "src/EnvTest.java", "tests/env.rs", "spec/env.rb",
		"a/testdata/in.txt", "src/__tests__/env.js", "App.Tests/Env.cs", "conftest.py", "test.sh", "run-tests.sh",
	} {
		if !isTest(file) {
			t.Errorf("%s is not taken for a test", file)
		}
	}
	for _, file := range []string{"", "env.go", "latest.go", "contest/a.go", "attest.py", "spec.md", ".gitignore"} {
		if isTest(file) {
			t.Errorf("%s is taken for a test", file)
		}
	}
}

func TestFindWeakening(t *testing.T) {
	edit := func(file string) Change { return Change{Was: file, Path: file, Edited: true} }
	const code, tests = "#[cfg(test)]\nuse fake;\nfn two() { 2 }\n", "#[cfg(test)]\nmod t {\n#[tokio::test]\nfn a() {}\n}\n"
	rust := func(before, after string) Change {
		return Change{Was: "lib.rs", Path: "lib.rs", Edited: true, Before: before, After: after}
	}
	ignored := strings.Replace(tests, "#[tokio", "#[ignore]\n#[tokio", 1)
	for name, c := range map[string]struct {
		change  Change
		command string
		want    Weakening
	}{
		"code":                   {edit("env.go"), "go test ./...", Weakening{}},
		"a new test":             {Change{Path: "a_test.go", Edited: true}, "", Weakening{}},
		"a moved test":           {Change{Was: "a_test.go", Path: "b_test.go"}, "", Weakening{}},
		"an edited test":         {edit("a_test.go"), "", Weakening{ChangedTests: []string{"a_test.go"}}},
		"a deleted test":         {Change{Was: "a_test.go"}, "", Weakening{DeletedTests: []string{"a_test.go"}}},
		"a test renamed away":    {Change{Was: "a_test.go", Path: "a_test.go.off"}, "", Weakening{DeletedTests: []string{"a_test.go"}}},
		"code above its tests":   {rust(code+tests, code+"fn three() {}\n"+tests), "", Weakening{}},
		"a file's first tests":   {rust(code, code+tests), "", Weakening{}},
		"a test below its code":  {rust(code+tests, code+ignored), "", Weakening{ChangedTests: []string{"lib.rs"}}},
		"tests cut from code":    {rust(code+tests, code), "", Weakening{DeletedTests: []string{"lib.rs"}}},
		"the script":             {edit("ci/check.sh"), "sh './ci/check.sh' -q", Weakening{CheckFiles: []string{"ci/check.sh"}}},
		"after cd":               {edit("web/ci.sh"), "cd web&&./ci.sh", Weakening{CheckFiles: []string{"web/ci.sh"}}},
		"after a variable":       {edit("ci.sh"), "$PWD/ci.sh", Weakening{CheckFiles: []string{"ci.sh"}}},
		"a flag's value":         {edit("lint.yml"), "lint --config=lint.yml", Weakening{CheckFiles: []string{"lint.yml"}}},
		"a glob":                 {Change{Was: "ci/a.sh"}, "run ci/*.sh", Weakening{CheckFiles: []string{"ci/a.sh"}}},
		"a recipe that wins":     {Change{Path: "GNUmakefile"}, "make test", Weakening{CheckFiles: []string{"GNUmakefile"}}},
		"a directory is no file": {edit("src/a.py"), "ruff src", Weakening{}},
	} {
		if got := FindWeakening([]Change{c.change}, c.command); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
