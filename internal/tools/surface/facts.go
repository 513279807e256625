package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/cli"
)

// A fact is one line that says something that the code offers, such as "flag td list --all <bool>".
// Later code may add facts, and must keep each that a release had.
//
// A demand is a line that says what callers must supply, such as "tool task_create requires title".
// There it is the reverse: later code may drop a demand, and must add none to what was released.
const demands = " requires "

// gatherFacts describes the code in the repository at root, which must be what this program was built from.
func gatherFacts(root string, api *goAPI) ([]string, error) {
	words, errWords := wordsInSource(root)
	settings, errSettings := settingFacts()
	tools, errTools := toolFacts()
	facts := slices.Concat(commandFacts(cli.Tree(), words), settings, tools, api.errorCodeFacts(), api.facts())
	slices.Sort(facts)
	return slices.Compact(facts), errors.Join(errWords, errSettings, errTools)
}

// breaks lists the ways in which the present code lets down a program that was written for a release.
func breaks(released, present []string) []string {
	var found []string
	for _, fact := range released {
		if !strings.Contains(fact, demands) && !slices.Contains(present, fact) {
			found = append(found, "gone or changed: "+fact)
		}
	}
	for _, fact := range present {
		subject, _, isDemand := strings.Cut(fact, demands)
		if isDemand && slices.Contains(released, subject) && !slices.Contains(released, fact) {
			found = append(found, "newly required: "+fact)
		}
	}
	return found
}

func settingFacts() ([]string, error) {
	dir, err := os.MkdirTemp("", "surface")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if _, err := td("", "init", "--work-dir", dir); err != nil {
		return nil, err
	}
	listed, err := td("", "config", "list", "--json", "--work-dir", dir)
	var facts []string
	for _, setting := range gjson.Parse(listed).Array() {
		facts = append(facts, "setting "+setting.Get("key").String())
	}
	return facts, err
}

func toolFacts() ([]string, error) {
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`
	answers, err := td(requests, "mcp")
	var facts []string
	for _, tool := range gjson.Get(answers, "..1.result.tools").Array() {
		subject := "tool " + tool.Get("name").String()
		facts = append(facts, subject)
		facts = append(facts, argumentFacts(subject, "", tool.Get("inputSchema"))...)
	}
	return facts, err
}

// argumentFacts describes the members of an object's schema, and those of the objects and lists inside it.
func argumentFacts(tool, prefix string, schema gjson.Result) []string {
	var facts []string
	for _, name := range schema.Get("required").Array() {
		facts = append(facts, tool+demands+prefix+name.String())
	}
	for name, member := range schema.Get("properties").Map() {
		for member.Get("items").Exists() {
			name += "[]"
			member = member.Get("items")
		}
		facts = append(facts, fmt.Sprintf("%s takes %s%s <%s>", tool, prefix, name, member.Get("type")))
		facts = append(facts, argumentFacts(tool, prefix+name+".", member)...)
	}
	return facts
}

// td runs a command in this process, with none of its environment, and returns what it printed.
func td(stdin string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	status := cli.Run(context.Background(), cli.System{
		Args: args, Env: []string{}, Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr,
	})
	if status != 0 {
		return "", fmt.Errorf("td %s: %s%s", args[0], &stdout, &stderr)
	}
	return stdout.String(), nil
}
