package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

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
	// trust the folder. The setting writable_roots has no such problem, but it replaces the user's own list of
	// directories, so it is used only in that case.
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
	chosen := cmp.Or(config.Permissions, config.SandboxMode)
	if chosen != "" {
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
