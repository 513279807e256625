package launch

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/process"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// Installed lists the agents that are on the PATH of an environment.
func Installed(env []string) []agent.Choice {
	var found []agent.Choice
	for _, kind := range agent.Kinds() {
		if _, err := Find(kind, env); err == nil {
			found = append(found, agent.Choice{Kind: kind})
		}
	}
	return found
}

// Find returns the path of an agent's program.
func Find(kind session.Kind, env []string) (string, error) {
	wanted := agent.Of(kind)
	path, err := process.LookPath(wanted.Signs.Programs[0], env)
	if err != nil {
		return "", fault.New(fault.NotFound, "%s is not installed: %w", wanted.Title, err)
	}
	return path, nil
}

// Prepare writes what a job needs into its scratch directory, and returns the command that does the job.
func Prepare(job agent.Job) (agent.Command, error) {
	program, err := Find(job.Kind, job.Env)
	if err != nil {
		return agent.Command{}, err
	}
	run, err := invocation(job)
	if err != nil {
		return agent.Command{}, err
	}

	// The files are private, since some are copies of the user's settings.
	failures := []error{os.MkdirAll(job.Scratch, 0o700)}
	place := func(name string) string {
		path := filepath.Join(job.Scratch, name)
		failures = append(failures, os.MkdirAll(filepath.Dir(path), 0o700), os.RemoveAll(path))
		return path
	}
	for name, content := range run.Files {
		err := os.WriteFile(place(name), []byte(content), 0o600)
		failures = append(failures, err)
	}
	for name, target := range run.Links {
		err := os.Symlink(target, place(name))
		failures = append(failures, err)
	}
	if program := job.CheckProgram(); program != "" {
		name, script := scriptFile(program, job.Check)
		err := os.WriteFile(place(filepath.Join("bin", name)), []byte(script), 0o700)
		failures = append(failures, err)
	}
	command := agent.Command{
		Args: slices.Concat([]string{program}, run.Args, job.Flags),
		Env:  slices.Concat(job.Env, run.Env),
	}
	return command, errors.Join(failures...)
}

// scriptFile is the name and the text of a program that runs a shell command, and passes it none of its arguments.
func scriptFile(program, command string) (name, script string) {
	if runtime.GOOS == "windows" {
		return program + ".cmd", `@cmd /d /s /c "` + command + `"` + "\r\n"
	}
	return program, "#!/bin/sh\nexec /bin/sh -c " + text.ShellWord(command) + "\n"
}

// Preview is the command line that [Prepare] would return, for a shell. It writes nothing.
func Preview(job agent.Job) string {
	run, err := invocation(job)
	if err != nil {
		return "# " + err.Error()
	}
	var words []string
	for _, entry := range run.Env {
		name, value, _ := strings.Cut(entry, "=")
		// A value that builds on the user's own may have a key of theirs in it.
		if environ.Env(job.Env).Get(name) != "" {
			value = "..."
		}
		words = append(words, name+"="+shellWord(value))
	}
	for _, arg := range slices.Concat(agent.Of(job.Kind).Signs.Programs[:1], run.Args, job.Flags) {
		words = append(words, shellWord(arg))
	}
	if run.Note != "" {
		words = append(words, " # "+text.Line(run.Note))
	}
	return agent.Mask(strings.Join(words, " "), job.Env)
}

// shellWord quotes a word only if it has to.
func shellWord(word string) string {
	if regexp.MustCompile(`^[\w./:=,@+-]+$`).MatchString(word) {
		return word
	}
	return text.ShellWord(word)
}

// Finish reads what an agent that has exited left in its job's scratch directory.
func Finish(job agent.Job, reader *agent.Reader) { reader.ReadUsage(readFile(job.UsageFile())) }

func invocation(job agent.Job) (agent.Invocation, error) {
	self, err := os.Executable()
	if err != nil {
		return agent.Invocation{}, err
	}
	job.Machine = agent.Machine{TD: self, GitDirs: gitDirsOf(job), ReadFile: readFile, List: list}
	run, err := agent.Of(job.Kind).Headless.Invoke(job)
	if err != nil {
		return agent.Invocation{}, err
	}

	// The prompt and the rights both speak of "td", which has to be this program. The check's script is beside it.
	onPath, _ := process.LookPath("td", job.Env)
	if !disk.SameFile(onPath, self) || job.CheckProgram() != "" {
		if run.Links == nil {
			run.Links = map[string]string{}
		}
		run.Links[filepath.Join("bin", ownName())] = self
		dirs := filepath.Join(job.Scratch, "bin") + string(os.PathListSeparator) + environ.Env(job.Env).Get("PATH")
		run.Env = append(run.Env, "PATH="+dirs)
	}
	return run, nil
}

// gitDirsOf lists the directories that a commit in the job's worktree writes, even before that worktree is made.
func gitDirsOf(job agent.Job) []string {
	if disk.Exists(job.Dir) {
		if repo, err := git.Discover(job.Dir, job.Env); err == nil {
			return commitDirs(repo)
		}
		return nil
	}
	repo, err := git.Discover(filepath.Dir(job.Store), job.Env)
	if err != nil {
		return nil
	}
	dirs := commitDirs(repo)
	dirs[0] = filepath.Join(repo.CommonDir, "worktrees", filepath.Base(job.Dir))
	return dirs
}

func list(dir string) []string {
	entries, _ := os.ReadDir(dir) // An agent's directory need not exist.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func ownName() string {
	if runtime.GOOS == "windows" {
		return "td.exe"
	}
	return "td"
}
