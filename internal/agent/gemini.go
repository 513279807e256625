package agent

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
)

func gemini() Agent {
	editTools := []string{"write_file", "replace"}
	return Agent{
		Kind:  session.Gemini,
		Title: "Gemini CLI",
		Wire:  wireGemini,
		Headless: Headless{
			Invoke:   invokeGemini,
			Read:     readGemini,
			Statuses: geminiStatuses(),
			Keys:     []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
			Nesting:  []string{"GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NESTED_SESSION", "GEMINI_CLI_NO_RELAUNCH"},
		},
		Signs: Signs{
			Programs: []string{"gemini"},
			Markers:  []string{"GEMINI_CLI"},
		},
		Client:  Client{Names: []string{"gemini-cli-mcp-client"}},
		Dialect: Dialect{Answers: DecisionAnswers, CompactsTentatively: true},
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "BeforeTool", Tools: editTools},
			{Moment: AfterEdit, Name: "AfterTool", Tools: editTools},
			{Moment: BeforeCompact, Name: "PreCompress"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "BeforeAgent"},
			{Moment: Reply, Name: "AfterAgent"},
			{Moment: ToolResult, Name: "AfterTool", Tools: []string{"run_shell_command"}},
		},
	}
}

func wireGemini(loc Location) Wiring {
	userDir := filepath.Join(loc.UserDir("GEMINI_CLI_HOME", ""), ".gemini")
	dir := loc.pick(".gemini", userDir)
	settings := filepath.Join(dir, "settings.json")
	return Wiring{
		Dir:          dir,
		Hooks:        HookFile{Path: settings, TimeoutUnit: time.Millisecond},
		Server:       Server{Path: settings, Section: "mcpServers", Members: serverCommand(session.Gemini)},
		Instructions: Instructions{Path: loc.pick("GEMINI.md", filepath.Join(userDir, "GEMINI.md")), Imports: true},
		Trust: []string{
			"Start `gemini` here once and trust the folder. That does not reach a workspace: trust each one too, " +
				"or the parent folder, or set GEMINI_CLI_TRUST_WORKSPACE=true. " +
				"Under --skip-trust it runs without the project's hooks.",
		},
		Rights: geminiRights(loc, settings, userDir),
	}
}

// geminiRights puts the commands in a policy of the user's, because Gemini CLI reads none from a project.
// Its setting tools.allowed will not do: naming one shell command there denies all the others.
func geminiRights(loc Location, settings, userDir string) Rights {
	rights := Rights{
		Grants: []Grant{{settings, []Setting{
			{Keys: []string{"mcpServers", ServerName, "trust"}, Value: "true"},
			{Keys: []string{"general", "defaultApprovalMode"}, Value: `"auto_edit"`},
		}}},
	}
	name := "tandem.toml"
	if !loc.ForUser {
		// Each project has its own copy, so that uninstalling in one leaves the others working.
		hash := fnv.New32a()
		hash.Write([]byte(loc.Store))
		name = fmt.Sprintf("tandem-%08x.toml", hash.Sum32())
		rights.Notes = []string{"It reads no policy from a project, so the commands are allowed in all of yours."}
	}
	policy := "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"allow\"\npriority = 10\n" +
		"commandPrefix = [\n" + quotedLines("  ", jobPrefixes()) + "]\n"
	rights.Files = []RuleFile{{filepath.Join(userDir, "policies", name), policy}}

	store := filepath.ToSlash(loc.Store)
	rights.Notes = append(rights.Notes, fmt.Sprintf(
		"If you switch its sandbox on, pass --include-directories %q under macOS's Seatbelt, "+
			"or set SANDBOX_MOUNTS=%q for a container.", store, store+":"+store+":rw"))
	return rights
}

// invokeGemini gives the run a home of its own, since no flag adds an MCP server. That home has a copy of the user's
// settings with the server in it, and links to the rest, such as the login.
func invokeGemini(job Job) (Invocation, error) {
	userHome := job.location().UserDir("GEMINI_CLI_HOME", "")
	userDir := filepath.Join(userHome, ".gemini")
	settingsPath := filepath.Join(userDir, "settings.json")
	settings, err := parseSettings(settingsPath, job.Machine.ReadFile(settingsPath))
	if err != nil {
		return Invocation{}, err
	}
	settings.in("mcpServers")[ServerName] = job.server("${%s}")

	run := Invocation{
		// Naming any policy drops the user's own, unless those are named too.
		Args: job.withModel("--output-format", "stream-json",
			"--policy", filepath.Join(userDir, "policies"), "--policy", filepath.Join(job.Scratch, "policy.toml")),
		Env:   []string{"GEMINI_CLI_HOME=" + filepath.Join(job.Scratch, "home")},
		Files: map[string]string{"home/.gemini/settings.json": settings.String(), "policy.toml": geminiPolicy(job)},
		// The last three list the user's projects and conversations, which a workspace should not add to.
		Links: job.linksTo(userDir, "home/.gemini", "settings.json", "projects.json", "tmp", "history"),
		Note:  job.allowance(),
	}
	for _, name := range job.Machine.List(userHome) {
		if name == ".env" || name == ".agents" {
			run.Links["home/"+name] = filepath.Join(userHome, name)
		}
	}

	if job.Reviewer {
		// This starts it without the folder's settings.
		run.Args = append(run.Args, "--approval-mode", "default", "--skip-trust")
		return run, nil
	}
	run.Args = append(run.Args, "--approval-mode", "auto_edit")
	run.Env = append(run.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
	return run, nil
}

func geminiPolicy(job Job) string {
	const allow = "[[rule]]\ndecision = \"allow\"\npriority = 10\n"
	shell := allow + "toolName = \"run_shell_command\"\ncommandPrefix = " + jsonOf(job.commands()) + "\n"
	server := allow + "mcpName = " + jsonOf(ServerName) + "\n"
	if !job.Reviewer {
		return shell + server + "toolName = \"*\"\n"
	}
	const noEdits = "[[rule]]\ndecision = \"deny\"\npriority = 999\ntoolName = [\"write_file\", \"replace\"]\n"
	return shell + server + "toolName = " + jsonOf(reviewTools()) + "\n" + noEdits
}

func readGemini(r *Report, event gjson.Result) {
	id := event.Get("tool_id").Str
	switch event.Get("type").Str {
	case "message":
		if event.Get("role").Str == "assistant" {
			r.says(event.Get("content").Str)
		}
	case "tool_use":
		r.calls(id, event.Get("tool_name").Str, event.Get("parameters"))
	case "tool_result":
		if event.Get("error.type").Str == "policy_violation" {
			r.isRefused(id)
		}
		r.returns(id)
	case "result":
		r.usage = Usage{InputTokens: sum(event, "stats.input_tokens"), OutputTokens: sum(event, "stats.output_tokens")}
		if event.Get("status").Str == "success" {
			r.succeeds()
		} else {
			r.fails(trouble{message: event.Get("error.message").Str})
		}
	}
}

// geminiStatuses are its own exit statuses. After an API error it exits with the HTTP status, modulo 256.
func geminiStatuses() map[int]Failure {
	return map[int]Failure{
		41: LoggedOut, 44: CannotStart, 52: CannotStart, 55: NeedsPermission,
		401 % 256: LoggedOut, 429 % 256: UsageLimit, 503 % 256: UsageLimit,
	}
}
