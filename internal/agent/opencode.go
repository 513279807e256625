package agent

import (
	"cmp"
	_ "embed"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
)

func openCode() Agent {
	return Agent{
		Kind:  session.OpenCode,
		Title: "OpenCode",
		Wire:  wireOpenCode,
		Headless: Headless{
			Invoke: invokeOpenCode,
			Read:   readOpenCode,
			// Which of them it uses depends on the model.
			Keys: []string{
				"OPENCODE_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY",
				"GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY",
			},
		},
		Signs: Signs{
			Programs: []string{"opencode"},
			Markers:  []string{"OPENCODE"},
			PID:      "OPENCODE_PID",

			Conversation: "OPENCODE_SESSION_ID",
			FromPlugin:   true,
			ForkFlag:     "--fork",
			ResumeFlags:  []string{"--session", "-s"},
		},
		Client:  Client{Names: []string{"opencode"}, Conversation: []string{ConversationArgument}},
		Dialect: Dialect{Deaf: []Moment{Prompt, ToolResult}},
		// OpenCode has no command hooks. Tandem's plugin for it sends Claude Code's events.
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: []string{"Edit", "Write", "MultiEdit", "apply_patch"}},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash"}},
		},
	}
}

//go:embed opencode.js
var openCodePlugin string

func wireOpenCode(loc Location) Wiring {
	userDir := filepath.Join(loc.UserDir("XDG_CONFIG_HOME", ".config"), "opencode")
	dir := loc.pick(".opencode", userDir)
	top := loc.pick("", userDir)
	return Wiring{
		Dir: dir,
		Hooks: HookFile{
			Path:           filepath.Join(dir, "plugins", "tandem.js"),
			Script:         openCodePlugin,
			ReleasedScript: "626e2748fa192887816f9dce",
		},
		Server: Server{
			Path:    loc.existingOr(filepath.Join(top, "opencode.jsonc"), filepath.Join(top, "opencode.json")),
			Section: "mcp",
			Members: []Member{
				{Key: "type", Value: `"local"`},
				{Key: "command", Value: `["td","mcp","--host","opencode"]`, Former: `["td","mcp"]`},
				{Key: "enabled", Value: "true"},
			},
			Schema: "https://opencode.ai/config.json",
		},
		Instructions: Instructions{
			Path:     filepath.Join(top, "AGENTS.md"),
			Fallback: loc.pick("CLAUDE.md", filepath.Join(loc.UserDir("CLAUDE_CONFIG_DIR", ".claude"), "CLAUDE.md")),
		},
		Rights: Rights{Notes: []string{"It asks about no command, edit or MCP tool by default, so nothing was added."}},
	}
}

// invokeOpenCode takes rights away, since OpenCode starts with them all. Its MCP servers inherit the environment.
func invokeOpenCode(job Job) (Invocation, error) {
	const variable = "OPENCODE_CONFIG_CONTENT"
	config, err := parseSettings(variable, job.location().Getenv(variable))
	if err != nil {
		return Invocation{}, err
	}
	command := append([]string{job.Machine.TD}, job.serverArgs()...)
	config.in("mcp")[ServerName] = object{"type": "local", "command": command, "enabled": true}
	// Otherwise the first call that is refused ends the run, with exit status 0.
	config.in("experimental")["continue_loop_on_deny"] = true

	// The last rule that matches wins, and "*" is sorted before the others.
	permission := config.in("permission")
	run := Invocation{Args: job.withModel("run", "--format", "json")}
	if job.Reviewer {
		// It has no shell at all, because an allowed command could still redirect its output into a file.
		for _, tool := range []string{"edit", "bash", "task", "webfetch", ServerName + "_*"} {
			permission[tool] = "deny"
		}
		for _, tool := range reviewTools() {
			permission[ServerName+"_"+tool] = "allow"
		}
		run.Env = []string{"OPENCODE_DISABLE_PROJECT_CONFIG=true"}
	} else {
		// With nobody to ask, "ask" refuses. Unlike "deny", it gives way to the user's own flags.
		shell := permission.in("bash")
		shell["*"], permission["webfetch"] = "ask", "ask"
		for _, allowed := range job.commands() {
			shell[allowed+" *"] = "allow"
		}
	}
	run.Env = append(run.Env, variable+"="+config.String())
	return run, nil
}

func readOpenCode(r *Report, event gjson.Result) {
	// A tool is reported only when it has finished, so one may be running at any time during a step.
	const step = "step"
	part := event.Get("part")
	switch event.Get("type").Str {
	case "step_start":
		r.progresses()
		r.waitsFor(step)
	case "text":
		r.says(part.Get("text").Str)
	case "tool_use":
		id := part.Get("callID").Str
		r.calls(id, part.Get("tool").Str, part.Get("state.input"))
		if mentions(part.Get("state.error").Str, "rejected permission", "specified a rule") {
			r.isRefused(id)
		}
		r.returns(id)
	case "step_finish":
		r.returns(step)
		r.usage.InputTokens += sum(part, "tokens.input", "tokens.cache.read", "tokens.cache.write")
		r.usage.OutputTokens += sum(part, "tokens.output", "tokens.reasoning")
		r.usage.Cost += max(0, part.Get("cost").Float())
		// It reports 0 for a model whose price it does not know.
		r.usage.Metered = r.usage.Cost > 0
		if part.Get("reason").Str == "stop" {
			r.succeeds()
		}
	case "error":
		name, data := event.Get("error.name").Str, event.Get("error.data")
		r.fails(trouble{
			status:     data.Get("statusCode").Int(),
			message:    cmp.Or(data.Get("message").Str, name),
			failure:    map[string]Failure{"ProviderAuthError": LoggedOut}[name],
			retryAfter: time.Duration(data.Get("responseHeaders.retry-after").Int()) * time.Second,
		})
	}
}
