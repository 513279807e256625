package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/session"
)

// Headless is how an agent does one job with nobody to ask: its prompt on stdin, its events as lines of JSON.
type Headless struct {
	// Invoke returns the agent's arguments, with the least rights that do the job. It may not bypass permissions
	// wholesale, or change a file of the user's or of the workspace. The job's own flags are added after it.
	Invoke func(Job) (Invocation, error)
	// Read takes note of one event.
	Read func(*Report, gjson.Result)
	// ReadUsage reads the job's [Job.UsageFile], for an agent whose events do not count tokens.
	ReadUsage func(gjson.Result) Usage
	// Statuses are the exit statuses that mean a particular failure.
	Statuses map[int]Failure
	// ErrorsOnStderr says that no event reports a failure.
	ErrorsOnStderr bool
	// RulesNameOnlyPrograms says that it cannot be allowed a command without being allowed all of that program.
	RulesNameOnlyPrograms bool
	// Keys are the variables from which it takes an API key.
	Keys []string
	// Nesting are variables, beside its [Signs], by which it would take itself for a part of an outer conversation.
	Nesting []string
}

// Choice is an agent, and optionally the model that it is to use.
type Choice struct {
	Kind  session.Kind
	Model string
}

// ParseChoice reads AGENT or AGENT:MODEL. An agent goes by its kind, or by the name of its program.
func ParseChoice(text string) (Choice, error) {
	name, model, hasModel := strings.Cut(strings.TrimSpace(text), ":")
	if hasModel && (model == "" || strings.HasPrefix(model, "-")) {
		return Choice{}, fault.New(fault.Usage, "%q names no model", text).WithHint("write %s, or %s:MODEL", name, name)
	}
	var names []string
	for _, a := range All() {
		if slices.Contains(append(a.Signs.Programs, string(a.Kind)), strings.ToLower(name)) {
			return Choice{Kind: a.Kind, Model: model}, nil
		}
		names = append(names, Choice{Kind: a.Kind}.Name())
	}
	return Choice{}, fault.New(fault.Usage, "unknown agent %q", name).
		WithHint("the agents are %s; a model follows a colon, as in claude:opus", strings.Join(names, ", "))
}

// Name is the agent's short name, such as "claude".
func (c Choice) Name() string {
	name, _, _ := strings.Cut(string(c.Kind), "-")
	return name
}

// String is what [ParseChoice] reads.
func (c Choice) String() string { return strings.TrimSuffix(c.Name()+":"+c.Model, ":") }

// Job is one headless run of an agent.
type Job struct {
	Choice
	// Reviewer makes it read-only. Its directory then holds work that nobody has approved, so the agent does not
	// load the settings there: a hook among them could approve that work in the reviewer's name.
	Reviewer bool
	// Flags are the user's own.
	Flags []string
	// Dir is where it works, and Store is the project's .todos directory.
	Dir, Store string
	// Scratch is a directory for this job alone, outside Dir.
	Scratch string
	// Check is the project's check, which a worker may run.
	Check string
	// Env is the agent's environment, with the TD_SESSION_ID that it and its MCP server act as.
	Env []string

	// Machine is filled in by package launch.
	Machine Machine
}

// Machine is what a job needs to know of the disk.
type Machine struct {
	// TD is the path of Tandem's own program.
	TD string
	// GitDirs are the directories that git writes in order to commit in the job's directory.
	GitDirs []string
	// ReadFile returns a file's text, and List the names in a directory. Both are empty if they cannot be read.
	ReadFile func(path string) string
	List     func(dir string) []string
}

// Invocation is what an agent is started with.
type Invocation struct {
	// Args follow the program, and Env is added to the job's.
	Args, Env []string
	// Files are to be written, and Links are symbolic links to be made, both by their paths in the job's Scratch.
	Files, Links map[string]string
	// Note tells a reader of the command line what the files allow.
	Note string
}

// UsageFile is where an agent is told to write what it used.
func (j Job) UsageFile() string { return filepath.Join(j.Scratch, "usage.json") }

// CheckProgram names the script by which a worker runs the check, or is "" if it runs the check as it is written.
// To allow some agents `sh check.sh` is to allow them all of sh, so they are allowed a program that does nothing else.
func (j Job) CheckProgram() string {
	if j.Check == "" || j.Reviewer || !Of(j.Kind).Headless.RulesNameOnlyPrograms {
		return ""
	}
	return "td-check"
}

func (j Job) location() Location { return Location{Getenv: environ.Env(j.Env).Get} }

// withModel adds the flag that names the model, if one was chosen. All the agents spell it alike.
func (j Job) withModel(args ...string) []string {
	if j.Model == "" {
		return args
	}
	return append(args, "--model", j.Model)
}

func (j Job) serverArgs() []string { return []string{"mcp", "--host", string(j.Kind)} }

// serverVariables names what td needs of the environment, for the agents that keep most of it from an MCP server.
// They are passed by name, so that a database's password is in no file and on no command line.
func (j Job) serverVariables() []string {
	var names []string
	for _, entry := range j.Env {
		name, _, _ := strings.Cut(entry, "=")
		family, _, _ := strings.Cut(name, "_")
		if strings.HasPrefix(name, "PG") || slices.Contains([]string{"TD", "GIT", "XDG", "HOME"}, family) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// server is the usual entry for the job's MCP server. reference is the format in which it names a variable.
func (j Job) server(reference string) object {
	env := object{}
	for _, name := range j.serverVariables() {
		env[name] = fmt.Sprintf(reference, name)
	}
	return object{"command": j.Machine.TD, "args": j.serverArgs(), "env": env}
}

// linksTo mirrors one of the user's directories under a path in the job's scratch directory, but for some names.
func (j Job) linksTo(userDir, under string, except ...string) map[string]string {
	links := map[string]string{}
	for _, name := range j.Machine.List(userDir) {
		if !slices.Contains(except, name) {
			links[under+"/"+name] = filepath.Join(userDir, name)
		}
	}
	return links
}

// object is a JSON object in an agent's settings.
type object map[string]any

// parseSettings reads an agent's settings, which may be empty or have comments.
func parseSettings(source, text string) (object, error) {
	settings := object{}
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	standard, err := hujson.Standardize([]byte(cmp.Or(text, "{}") + "\n"))
	if err == nil {
		err = json.Unmarshal(standard, &settings)
	}
	if err != nil || settings == nil {
		return nil, fault.New(fault.InvalidInput, "%s does not hold a JSON object", source)
	}
	return settings, nil
}

// in returns the object under a key, and puts one there if there is none.
func (o object) in(key string) object {
	inner, ok := o[key].(map[string]any)
	if !ok {
		inner = map[string]any{}
		o[key] = inner
	}
	return inner
}

// add appends to the list under a key.
func (o object) add(key string, values ...string) {
	list, _ := o[key].([]any)
	for _, value := range values {
		list = append(list, value)
	}
	o[key] = append([]any{}, list...)
}

func (o object) String() string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(o) // It holds only what JSON can.
	return strings.TrimSpace(encoded.String())
}

// each puts every word into a format.
func each(format string, words []string) []string {
	formatted := make([]string, len(words))
	for i, word := range words {
		formatted[i] = fmt.Sprintf(format, word)
	}
	return formatted
}
