package agent

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
)

func claudeCode() Agent {
	return Agent{
		Kind:  session.ClaudeCode,
		Title: "Claude Code",
		Wire:  wireClaudeCode,
		Headless: Headless{
			Invoke:  invokeClaudeCode,
			Read:    readClaudeCode,
			Keys:    []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
			Nesting: []string{"CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CLAUDE_PROJECT_DIR"},
		},
		Signs: Signs{
			Programs:     []string{"claude", "claude-code"},
			Markers:      []string{"CLAUDE_CODE_CHILD_SESSION"},
			WeakMarker:   "CLAUDECODE",
			Conversation: "CLAUDE_CODE_SESSION_ID",
			PID:          "CLAUDE_PID",
			Imitated:     true,

			ForkFlag:    "--fork-session",
			ResumeFlags: []string{"--resume", "-r"},
		},
		Client:  Client{Names: []string{"claude-code"}},
		Dialect: Dialect{Transcript: ClaudeTranscript},
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash"}},
		},
	}
}

func wireClaudeCode(loc Location) Wiring {
	userDir := loc.UserDir("CLAUDE_CONFIG_DIR", ".claude")
	dir := loc.pick(".claude", userDir)
	wiring := Wiring{
		Dir:   dir,
		Hooks: HookFile{Path: filepath.Join(dir, "settings.json"), FailOpen: true},
		Server: Server{
			Path:    loc.pick(".mcp.json", filepath.Join(loc.UserDir("CLAUDE_CONFIG_DIR", ""), ".claude.json")),
			Section: "mcpServers",
			Members: serverCommand(session.ClaudeCode),
		},
		Instructions: Instructions{Path: loc.pick("CLAUDE.md", filepath.Join(userDir, "CLAUDE.md")), Imports: true},
		StatusLine:   true,
		PluginList:   "enabledPlugins",
	}
	wiring.Rights.Grants = []Grant{claudeCodeRules(wiring.Hooks.Path)}
	if !loc.ForUser {
		wiring.Hooks.LocalPath = filepath.Join(dir, "settings.local.json")
		wiring.Instructions.Fallback = filepath.Join(loc.Root, "AGENTS.md")
		wiring.Trust = []string{
			"Start `claude` here once. Trust the folder, and choose to use the MCP server \"tandem\": " +
				"both questions default to no.",
		}
	}

	// The store's path holds on this machine only, so it goes in the user's settings in either scope.
	// The final slash tells it from the same path added by hand.
	if loc.Exists(loc.Store) || !loc.ForUser {
		store := listed([]string{"sandbox", "filesystem", "allowWrite"}, jsonOf(filepath.ToSlash(loc.Store)+"/"))
		wiring.Rights.Grants = append(wiring.Rights.Grants, Grant{filepath.Join(userDir, "settings.json"), store})
	}
	if loc.ForUser {
		wiring.Rights.Notes = []string{
			"Its sandbox is opened to one store at a time. If you use the sandbox, repeat this command in each project.",
		}
	}
	return wiring
}

func claudeCodeRules(path string) Grant {
	rules := []string{jsonOf("Bash(" + signature + ")")}
	for _, prefix := range jobPrefixes() {
		rules = append(rules, jsonOf("Bash("+prefix+" *)"))
	}
	// The last rule is for the same server when Tandem's plugin brings it.
	rules = append(rules, `"Edit(./**)"`, `"mcp__tandem"`, `"mcp__plugin_tandem_tandem"`)
	return Grant{path, listed([]string{"permissions", "allow"}, rules...)}
}

func invokeClaudeCode(job Job) (Invocation, error) {
	// Its MCP servers inherit the whole environment.
	server := object{"command": job.Machine.TD, "args": job.serverArgs()}
	args := job.withModel("--print", "--output-format", "stream-json", "--verbose",
		"--mcp-config", object{"mcpServers": object{ServerName: server}}.String())

	// The rules go in settings, because --allowedTools would split one at a comma or a bracket of the check.
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "*", `\*`)
	var allowed []string
	for _, command := range job.commands() {
		allowed = append(allowed, "Bash("+escape.Replace(command)+" *)")
	}
	if job.Reviewer {
		allowed = append(allowed, each("mcp__tandem__%s", reviewTools())...)
		args = append(args, "--tools", "Read,Grep,Glob,Bash", "--setting-sources", "user", "--strict-mcp-config",
			"--permission-mode", "dontAsk")
	} else {
		allowed = append(allowed, "mcp__tandem")
		args = append(args, "--permission-mode", "acceptEdits")
	}
	// The second setting matters only to a user who has switched the sandbox on.
	settings := object{
		"permissions": object{"allow": allowed},
		"sandbox":     object{"filesystem": object{"allowWrite": []string{filepath.ToSlash(job.Store)}}},
	}
	return Invocation{Args: append(args, "--settings", settings.String())}, nil
}

func readClaudeCode(r *Report, event gjson.Result) {
	switch event.Get("type").Str {
	case "assistant":
		readClaudeCodeMessage(r, event)
	case "user":
		for _, id := range event.Get("message.content.#.tool_use_id").Array() {
			r.returns(id.Str)
		}
	case "system":
		if event.Get("subtype").Str == "api_retry" {
			// A login that has only expired is renewed at the first retry. Any other is tried for three minutes.
			status := event.Get("error_status").Int()
			hopeless := status == 401 && event.Get("attempt").Int() >= 3
			r.meets(trouble{status: status, message: event.Get("error").String(), hopeless: hopeless})
		}
	case "rate_limit_event":
		if limit := event.Get("rate_limit_info"); limit.Get("status").Str == "rejected" {
			met := trouble{failure: UsageLimit, message: "usage limit reached"}
			if seconds := limit.Get("resetsAt").Int(); seconds > 0 {
				met.resetAt = time.Unix(seconds, 0)
			}
			r.meets(met)
		}
	case "result":
		readClaudeCodeResult(r, event)
	}
}

func readClaudeCodeMessage(r *Report, event gjson.Result) {
	// An API error is also shown as a message, which the model did not write.
	if kind := event.Get("error"); kind.Type == gjson.String {
		failures := map[string]Failure{
			"authentication_failed": LoggedOut, "rate_limit": UsageLimit, "billing_error": UsageLimit,
		}
		r.meets(trouble{failure: failures[kind.Str], message: event.Get("message.content.0.text").Str})
		return
	}
	for _, block := range event.Get("message.content").Array() {
		if block.Get("type").Str == "tool_use" {
			r.calls(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		} else {
			r.says(block.Get("text").Str)
		}
	}
	// Each block of a message is an event, and repeats the message's usage.
	if id := event.Get("message.id").Str; id != r.counted {
		r.counted = strings.Clone(id)
		used := claudeCodeUsage(event.Get("message"))
		r.usage.InputTokens += used.InputTokens
		r.usage.OutputTokens += used.OutputTokens
	}
}

func readClaudeCodeResult(r *Report, result gjson.Result) {
	r.usage = claudeCodeUsage(result)
	for _, denial := range result.Get("permission_denials").Array() {
		r.wasRefused(describeCall(denial.Get("tool_name").Str, denial.Get("tool_input")))
	}
	// After an API error the subtype is still "success", and after SIGINT the exit status is 0.
	subtype := result.Get("subtype").Str
	if !result.Get("is_error").Bool() && !strings.HasPrefix(subtype, "error") {
		r.succeeds()
		return
	}
	failed := trouble{
		status:  result.Get("api_error_status").Int(),
		message: cmp.Or(result.Get("result").Str, result.Get("errors.0").Str, subtype),
	}
	if r.trouble != nil {
		failed.failure = r.trouble.failure
	}
	r.fails(failed)
}

// claudeCodeUsage reads what a message or a result used. Only a result has a cost.
func claudeCodeUsage(of gjson.Result) Usage {
	usage, cost := of.Get("usage"), of.Get("total_cost_usd")
	return Usage{
		InputTokens:  sum(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
		OutputTokens: sum(usage, "output_tokens"),
		Cost:         max(0, cost.Float()),
		Metered:      cost.Type == gjson.Number,
	}
}
