package agent

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
)

func copilot() Agent {
	editTools := []string{"Edit", "Write", "edit", "create", "str_replace_editor", "apply_patch"}
	return Agent{
		Kind:  session.Copilot,
		Title: "Copilot CLI",
		Wire:  wireCopilot,
		Headless: Headless{
			Invoke:    invokeCopilot,
			Read:      readCopilot,
			ReadUsage: copilotUsage,
			Keys:      []string{"COPILOT_PROVIDER_API_KEY"},

			RulesNameOnlyPrograms: true,
		},
		Signs: Signs{
			Programs:     []string{"copilot"},
			Markers:      []string{"COPILOT_CLI"},
			Conversation: "COPILOT_AGENT_SESSION_ID",

			SubAgentsAnonymous: true,
		},
		Client: Client{Names: []string{"copilot-cli", "github-copilot-developer"}},
		Dialect: Dialect{
			Answers:      DoubleAnswers,
			RunsHooksOf:  session.ClaudeCode,
			OwnMember:    "timestamp",
			ParentMember: "parent_agent_id",
			Transcript:   EventTranscript,
			Deaf:         []Moment{Prompt},

			SilentAfterCompaction: true,

			Unnamed: []UnnamedEvent{
				{Member: "toolResult", Name: "PostToolUse"},
				{Member: "error"},
				{Member: "toolName", Name: "PreToolUse"},
				{Member: "source", Name: "SessionStart"},
				{Member: "reason", Name: "SessionEnd"},
				{Member: "trigger", Name: "PreCompact"},
				{Member: "stopReason", Name: "Stop"},
				{Member: "prompt", Name: "UserPromptSubmit"},
			},
		},
		// Copilot has two spellings of each event. Only the capitalised one puts the event's name in the payload.
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: editTools},
			{Moment: AfterEdit, Name: "PostToolUse", Tools: editTools},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash", "bash"}, Extra: true},
		},
	}
}

func wireCopilot(loc Location) Wiring {
	userDir := loc.UserDir("COPILOT_HOME", ".copilot")
	dir := loc.pick(".github", userDir)
	wiring := Wiring{
		Dir: loc.pick(filepath.Join(".github", "copilot"), userDir),
		Hooks: HookFile{
			Path: filepath.Join(dir, "hooks", "tandem.json"), Flat: true, TimeoutKey: "timeoutSec", FailOpen: true,
		},
		Server: Server{
			Path:    loc.pick(filepath.Join(".github", "mcp.json"), filepath.Join(userDir, "mcp-config.json")),
			Section: "mcpServers",
			Members: slices.Concat(
				[]Member{{Key: "type", Value: `"local"`}},
				serverCommand(session.Copilot),
				[]Member{{Key: "tools", Value: `["*"]`}},
			),
		},
		Instructions: Instructions{Path: filepath.Join(dir, "copilot-instructions.md")},
		Rights:       copilotRights(loc, userDir),
	}
	if !loc.ForUser {
		wiring.Trust = []string{
			"Start `copilot` here once and trust the folder for future sessions, or pass --trust-folder. " +
				"Until then it runs silently without the hooks and the MCP server, even under --allow-all-tools.",
		}
	}
	return wiring
}

// copilotRights allows no td command in the shell. Copilot knows the subcommands of git and gh only, so
// it could allow td only as a whole, and with it any command at all. The MCP tools do the same job.
func copilotRights(loc Location, userDir string) Rights {
	rights := Rights{Notes: []string{
		"Its MCP tools are allowed, but td in the shell is not: it can allow only all of td, which can run any " +
			"command. To accept that, start it with --allow-tool='shell(td:*)'.",
	}}
	if loc.ForUser {
		rights.Notes = append(rights.Notes, "It keeps permissions by repository, so repeat this command in each project.")
		if !loc.Exists(loc.Store) {
			return rights
		}
	}

	commands := func(prefixes ...string) string {
		return `{"kind":"commands","commandIdentifiers":` + jsonOf(prefixes) + `}`
	}
	// The approvals of the main worktree hold in every other.
	approvals := listed([]string{"locations", filepath.Dir(loc.Store), "tool_approvals"},
		commands(signature),
		commands("git add", "git commit"),
		`{"kind":"write"}`,
		`{"kind":"mcp","serverName":"tandem","toolName":null}`,
	)
	rights.Grants = []Grant{{filepath.Join(userDir, "permissions-config.json"), approvals}}
	return rights
}

// invokeCopilot allows no td command in the shell, for the reason given at copilotRights.
func invokeCopilot(job Job) (Invocation, error) {
	server := job.server("${%s}")
	server["type"], server["tools"] = "local", []string{"*"}
	args := job.withModel("--output-format", "json", "--no-ask-user", "--usage-output-file", job.UsageFile(),
		"--additional-mcp-config", object{"mcpServers": object{ServerName: server}}.String())
	if job.Reviewer {
		args = append(args, "--deny-tool=write")
		args = append(args, each("--allow-tool="+ServerName+"(%s)", reviewTools())...)
		return withoutCopilotsTrust(job, args)
	}

	args = append(args, "--trust-folder", "--allow-tool=write", "--allow-tool="+ServerName)
	args = append(args, each("--allow-tool=shell(%s:*)", gitCommands())...)
	if job.Check == "" {
		return Invocation{Args: args}, nil
	}
	args = append(args, "--allow-tool=shell("+job.CheckProgram()+":*)")
	return Invocation{Args: args, Note: job.CheckProgram() + " runs: " + job.Check}, nil
}

// withoutCopilotsTrust gives a reviewer a home in which no folder is trusted. Trust in the main worktree would
// otherwise reach its checkout, and no flag takes that away.
func withoutCopilotsTrust(job Job, args []string) (Invocation, error) {
	userDir := job.location().UserDir("COPILOT_HOME", ".copilot")
	run := Invocation{
		Args:  args,
		Env:   []string{"COPILOT_HOME=" + filepath.Join(job.Scratch, "home"), "COPILOT_ALLOW_ALL=false"},
		Files: map[string]string{},
		Links: job.linksTo(userDir, "home", "config.json", "settings.json", "permissions-config.json"),
	}
	for _, name := range []string{"config.json", "settings.json"} {
		path := filepath.Join(userDir, name)
		settings, err := parseSettings(path, job.Machine.ReadFile(path))
		if err != nil {
			return Invocation{}, err
		}
		delete(settings, "trustedFolders")
		delete(settings, "trusted_folders")
		run.Files["home/"+name] = settings.String()
	}
	return run, nil
}

func readCopilot(r *Report, event gjson.Result) {
	data := event.Get("data")
	id := data.Get("toolCallId").Str
	switch event.Get("type").Str {
	case "assistant.message":
		r.says(data.Get("content").Str)
	case "tool.execution_start":
		r.calls(id, data.Get("toolName").Str, data.Get("arguments"))
	case "tool.execution_complete":
		if data.Get("error.code").Str == "denied" {
			r.isRefused(id)
		}
		r.returns(id)
	case "session.error":
		failures := map[string]Failure{"authentication": LoggedOut, "rate_limit": UsageLimit, "quota": UsageLimit}
		r.meets(trouble{
			status:  data.Get("statusCode").Int(),
			message: data.Get("message").Str,
			failure: failures[data.Get("errorType").Str],
		})
	case "result":
		if event.Get("exitCode").Int() == 0 {
			r.succeeds()
		} else {
			r.fails(*cmp.Or(r.trouble, &trouble{}))
		}
	}
}

func copilotUsage(file gjson.Result) Usage {
	var usage Usage
	for _, model := range file.Get("modelMetrics.@values").Array() {
		usage.InputTokens += sum(model, "usage.inputTokens")
		usage.OutputTokens += sum(model, "usage.outputTokens")
	}
	return usage
}
