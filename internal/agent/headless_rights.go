package agent

import (
	"slices"
	"strings"
)

// commands lists how each shell command that the job may run begins.
func (j Job) commands() []string {
	if j.Reviewer {
		return each("td %s", strings.Fields("show context pack search diff comment approve reject"))
	}
	return slices.Concat(each("td %s", JobCommands()), gitCommands(), j.checkCommands())
}

// gitCommands are those that a worker may run. Not every agent has a tool that deletes or moves a file.
func gitCommands() []string {
	return each("git %s", append(commitCommands(), "status", "diff", "log", "show", "rm", "mv"))
}

// reviewTools are the MCP tools that a reviewer may call. A worker may call them all.
func reviewTools() []string {
	return strings.Fields("task_pack task_search task_query task_diff task_comment task_approve task_reject event_add")
}

// checkCommands splits the check into its simple commands, because an agent asks about each by itself.
// It leaves out any whose rule would allow far more than the check, such as the "sh" of `cat steps | sh`.
func (j Job) checkCommands() []string {
	var commands []string
	for _, command := range simpleCommands(j.Check) {
		runsAnything := runsItsArguments(command) || strings.HasPrefix(command, "#")
		if !runsAnything && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

// runsItsArguments reports whether a command could be made to run any other by adding words to it.
func runsItsArguments(command string) bool {
	runners := strings.Fields("sh bash dash zsh env exec eval xargs sudo time timeout nice command td git")
	words := strings.Fields(command)
	isOperand := func(word string) bool { return !strings.HasPrefix(word, "-") }
	return slices.Contains(runners, ProgramName(words[0])) && !slices.ContainsFunc(words[1:], isOperand)
}

// simpleCommands cuts a shell script at its operators, but not inside quotes or a redirection such as 2>&1.
func simpleCommands(script string) []string {
	var commands []string
	var command strings.Builder
	var quote, previous rune
	for _, r := range strings.ReplaceAll(script, "\\\n", "") + "\n" {
		escaped := previous == '\\' && quote != '\''
		isOperator := strings.ContainsRune(";&|\n()", r) && previous != '>'
		previous = r
		switch {
		case escaped:
			previous = 0
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '"':
			quote = r
		case isOperator:
			commands = append(commands, strings.TrimSpace(command.String()))
			command.Reset()
			continue
		}
		command.WriteRune(r)
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" })
}

// allowance says in a few words what a job's files allow.
func (j Job) allowance() string {
	if j.Reviewer {
		return "it may read, and give its verdict"
	}
	allowed := append([]string{"td's everyday commands", "git commit"}, j.checkCommands()...)
	return "it may edit, and run: " + strings.Join(allowed, ", ")
}
