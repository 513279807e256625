package agent

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
)

func cursor() Agent {
	editTools := []string{"Write", "Delete", "StrReplace", "ApplyPatch"}
	return Agent{
		Kind:  session.Cursor,
		Title: "Cursor",
		Wire:  wireCursor,
		Headless: Headless{
			Invoke:         invokeCursor,
			Read:           readCursor,
			ErrorsOnStderr: true,
			Keys:           []string{"CURSOR_API_KEY"},
		},
		Signs: Signs{
			Programs:     []string{"cursor-agent"},
			Markers:      []string{"CURSOR_AGENT"},
			Conversation: "CURSOR_CONVERSATION_ID",

			// Its command line is usually started as `agent`, and runs .../cursor-agent/versions/N/index.js.
			Aliases:    []string{"agent"},
			InstallDir: "cursor-agent",
			// On macOS these are Cursor, Cursor Helper and Cursor Helper (Plugin).
			Editor: "cursor",
		},
		Client: Client{Names: []string{"cursor", "cursor-vscode"}},
		Dialect: Dialect{
			Answers:     PermissionAnswers,
			RunsHooksOf: session.ClaudeCode,
			OwnMember:   "cursor_version",
			Deaf:        []Moment{Prompt},
		},
		Events: []Event{
			{Moment: SessionStart, Name: "sessionStart"},
			{Moment: BeforeEdit, Name: "preToolUse", Tools: editTools},
			{Moment: AfterEdit, Name: "postToolUse", Tools: editTools},
			{Moment: BeforeServerCall, Name: "beforeMCPExecution", Extra: true},
			{Moment: BeforeCompact, Name: "preCompact"},
			{Moment: SessionEnd, Name: "sessionEnd"},
			{Moment: Prompt, Name: "beforeSubmitPrompt"},
			{Moment: Reply, Name: "afterAgentResponse"},
			{Moment: ToolResult, Name: "postToolUse", Tools: []string{"Shell"}},
		},
	}
}

// CursorFolder is the word in a server's arguments that Cursor replaces with the open project's path.
const CursorFolder = "${workspaceFolder}"

func wireCursor(loc Location) Wiring {
	dir := loc.pick(".cursor", filepath.Join(loc.Home(), ".cursor"))
	wiring := Wiring{
		Dir:    dir,
		Hooks:  HookFile{Path: filepath.Join(dir, "hooks.json"), Flat: true},
		Server: Server{Path: filepath.Join(dir, "mcp.json"), Section: "mcpServers"},
		Rights: Rights{Notes: []string{
			"Nothing was allowed, because a permissions.json would replace the allow-lists in its settings. " +
				"Allow the MCP server \"tandem\" there, and these commands: " + strings.Join(jobPrefixes(), ", ") + ".",
			"For its sandbox, add " + jsonOf(filepath.ToSlash(loc.Store)) +
				" to additionalReadwritePaths in ~/.cursor/sandbox.json.",
		}},
	}
	if loc.ForUser {
		// Cursor starts the user's servers in the home directory, where there is no project.
		wiring.Server.Members = serverCommand(session.Cursor, "--work-dir", CursorFolder)
		return wiring
	}
	wiring.Server.Members = serverCommand(session.Cursor)
	wiring.Instructions.Path = filepath.Join(loc.Root, "AGENTS.md")
	wiring.Trust = []string{"Trust the workspace, and switch the MCP server \"tandem\" on when it asks."}
	return wiring
}

// invokeCursor gives the run a copy of the user's settings with the job's rights added, and the MCP server as a
// plugin. No flag does either, and the project's own files would be committed.
func invokeCursor(job Job) (Invocation, error) {
	path := filepath.Join(cursorConfigDir(job.location()), "cli-config.json")
	config, err := parseSettings(path, job.Machine.ReadFile(path))
	if err != nil {
		return Invocation{}, err
	}
	config["version"] = cmp.Or[any](config["version"], 1)
	permissions := config.in("permissions")
	for _, command := range job.commands() {
		program, arguments, _ := strings.Cut(command, " ")
		permissions.add("allow", "Shell("+program+":"+arguments+"*)")
	}
	// A plugin's server has the plugin's name in front of its own.
	if job.Reviewer {
		permissions.add("allow", each("Mcp(*"+ServerName+":%s)", reviewTools())...)
		permissions.add("deny", "Write(**)")
	} else {
		permissions.add("allow", "Mcp(*"+ServerName+":*)", "Write(**)")
		permissions.add("deny")
	}

	server := job.server("${env:%s}")
	server["args"] = append(job.serverArgs(), "--work-dir", job.Dir)
	return Invocation{
		// It does not start headless in a folder that is not trusted, even as a reviewer.
		Args: job.withModel("--print", "--output-format", "stream-json", "--trust",
			"--plugin-dir", filepath.Join(job.Scratch, "plugin")),
		Env: []string{"CURSOR_CONFIG_DIR=" + filepath.Join(job.Scratch, "config")},
		Files: map[string]string{
			"config/cli-config.json":            config.String(),
			"plugin/.cursor-plugin/plugin.json": object{"name": ServerName}.String(),
			"plugin/mcp.json":                   object{"mcpServers": object{ServerName: server}}.String(),
		},
		Note: job.allowance(),
	}, nil
}

func cursorConfigDir(loc Location) string {
	if xdg := loc.Getenv("XDG_CONFIG_HOME"); xdg != "" {
		return cmp.Or(loc.Getenv("CURSOR_CONFIG_DIR"), filepath.Join(xdg, "cursor"))
	}
	return loc.UserDir("CURSOR_CONFIG_DIR", ".cursor")
}

func readCursor(r *Report, event gjson.Result) {
	switch event.Get("type").Str {
	case "assistant":
		r.says(event.Get("message.content.0.text").Str)
	case "tool_call":
		// The call is under a key that names the tool, such as "readToolCall".
		id, tool := event.Get("call_id").Str, event.Get("tool_call.@keys.0").Str
		call := event.Get("tool_call").Get(tool)
		switch {
		case event.Get("subtype").Str == "started":
			r.calls(id, cmp.Or(call.Get("name").Str, strings.TrimSuffix(tool, "ToolCall")), call.Get("args"))
		case call.Get("result.rejected").Exists():
			r.isRefused(id)
		default:
			r.returns(id)
		}
	case "result":
		r.usage.InputTokens = sum(event, "usage.inputTokens", "usage.cacheReadTokens", "usage.cacheWriteTokens")
		r.usage.OutputTokens = sum(event, "usage.outputTokens")
		if event.Get("is_error").Bool() {
			r.fails(trouble{message: event.Get("result").Str})
		} else {
			r.succeeds()
		}
	}
}
