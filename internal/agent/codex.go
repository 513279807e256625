package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/tandem/tandem/session"
)

func codex() Agent {
	return Agent{
		Kind:   session.Codex,
		Title:  "Codex",
		Wire:   wireCodex,
		Launch: launchCodex,
		Signs: Signs{
			Programs:     []string{"codex"},
			Markers:      []string{"CODEX_SANDBOX", "CODEX_CI"},
			Conversation: "CODEX_THREAD_ID",
			Root:         "CODEX_SESSION_ID",

			SandboxProgram: "codex-linux-sandbox",
			ForkFlag:       "fork",
			ResumeFlags:    []string{"fork"},
			ServerFlag:     "--managed-daemon",
			DirFlags:       []string{"--cd", "-C"},
			NotTerminal:    []string{"exec", "e", "review", "app-server", "--no-daemon"},
		},
		Client: Client{
			Names: []string{"codex", "codex-mcp-client"},
			// Codex keeps its ids out of a server's environment, and sends them with each call.
			Conversation: []string{"sessionId", "x-codex-turn-metadata.session_id", "threadId"},
			Thread:       "threadId",
			ForkedFrom:   "x-codex-turn-metadata.forked_from_thread_id",
		},
		Dialect: Dialect{ForkParent: "payload.forked_from_id"},
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: []string{"apply_patch", "Edit", "Write"}},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd", Limit: 3 * time.Second},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash"}},
		},
	}
}

// launchCodex opens Codex's sandbox to the store and to git. Codex passes the options that
// stand before a subcommand on to it, so the same ones serve `codex`, `codex exec` and `codex resume`.
func launchCodex(args []string, place Workplace) []string {
	given := readCodexArguments(args)
	if given.elsewhere {
		return nil
	}

	var added []string
	// Interactive conversations otherwise run in one background server, which outlives
	// them all and has the environment of whichever terminal happened to start it.
	if given.interactive && !given.noDaemon {
		added = append(added, "--no-daemon")
	}
	if given.sandbox == "read-only" {
		return added
	}

	dirs := slices.Concat([]string{place.Store}, place.GitDirs)
	// Interactive Codex exits if it is given --add-dir while its sandbox is read-only, before it has asked whether to
	// trust the folder. The setting waits for that answer, but replaces the user's own list, so it is the second choice.
	if given.interactive && given.sandbox == "" && !codexStartsWritable(place) {
		return append(added, "-c", "sandbox_workspace_write.writable_roots="+jsonOf(dirs))
	}
	for _, dir := range dirs {
		added = append(added, "--add-dir", dir)
	}
	return added
}

// codexStartsWritable reports whether the user's settings let Codex write in the workspace from the start.
func codexStartsWritable(place Workplace) bool {
	var config struct {
		SandboxMode string `toml:"sandbox_mode"`
		Permissions string `toml:"default_permissions"`
		Projects    map[string]struct {
			TrustLevel string `toml:"trust_level"`
		} `toml:"projects"`
	}
	text := place.ReadFile(filepath.Join(place.UserDir("CODEX_HOME", ".codex"), "config.toml"))
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &config); err != nil {
		return false
	}
	if chosen := cmp.Or(config.Permissions, config.SandboxMode); chosen != "" {
		return !strings.HasSuffix(chosen, "read-only")
	}
	mainWorktree := filepath.Dir(place.Store)
	return cmp.Or(config.Projects[place.Root].TrustLevel, config.Projects[mainWorktree].TrustLevel) == "trusted"
}

// codexArguments is what the user's own arguments ask of Codex.
type codexArguments struct {
	interactive, noDaemon bool
	sandbox               string
	// elsewhere means that the conversation runs on another server, which takes no local options.
	elsewhere bool
}

func readCodexArguments(args []string) codexArguments {
	takesValue := []string{
		"-a", "--ask-for-approval", "-c", "--config", "-C", "--cd", "-i", "--image", "-m", "--model", "-p", "--profile",
		"-s", "--sandbox", "--add-dir", "--enable", "--disable", "--local-provider",
	}
	var given codexArguments
	var words []string
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		option, value, joined := strings.Cut(args[i], "=")
		if !joined && slices.Contains(takesValue, option) && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch option {
		case "--no-daemon":
			given.noDaemon = true
		case "--remote", "--cloud":
			given.elsewhere = true
		case "-s", "--sandbox":
			given.sandbox = value
		}
		if !strings.HasPrefix(option, "-") {
			words = append(words, args[i])
		}
	}
	headless := len(words) > 0 && slices.Contains([]string{"exec", "e", "review"}, words[0])
	given.interactive = !headless
	return given
}

func wireCodex(site Site) Wiring {
	userDir := site.UserDir("CODEX_HOME", ".codex")
	dir := site.pick(".codex", userDir)
	instructionsDir := site.pick("", userDir)
	wiring := Wiring{
		Dir:   dir,
		Hooks: HookFile{Path: filepath.Join(dir, "hooks.json")},
		Server: Server{
			Path:    filepath.Join(dir, "config.toml"),
			Section: "mcp_servers",
			// Codex hides its environment from a server, but for the variables that are named.
			Members: append(serverCommand(session.Codex), Member{Key: "env_vars", Value: `["TD_SESSION_ID"]`}),
		},
		Instructions: Instructions{
			Path: site.existingOr(
				filepath.Join(instructionsDir, "AGENTS.override.md"), filepath.Join(instructionsDir, "AGENTS.md")),
		},
		Rights: Rights{
			Files:  []RuleFile{{filepath.Join(dir, "rules", "tandem.rules"), codexRules()}},
			Server: []Member{{Key: "default_tools_approval_mode", Value: `"approve"`}},
			Notes:  []string{"The allowed commands, and the git hooks that a commit runs, run outside its sandbox."},
		},
	}
	wiring.Trust = []string{
		"Start `codex` here once. Trust the folder, and then the hooks (later: /hooks), and again whenever they " +
			"change. Until then it skips them silently, also under `codex exec --trust`.",
	}
	return wiring
}

// codexRules lets the job's commands out of the sandbox. Writable directories would not do in a
// setting: each workspace has a git directory of its own, and the main worktree needs all of .git.
func codexRules() string {
	rule := func(program string, commands []string) string {
		return "prefix_rule(\n    pattern = [" + jsonOf(program) + ", [\n" + quotedLines("        ", commands) +
			"    ]],\n    decision = \"allow\",\n)\n"
	}
	return rule("td", JobCommands()) + rule("git", commitCommands())
}
