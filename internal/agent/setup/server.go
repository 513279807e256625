package setup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup/edit"
)

// serverPart adds the MCP server, unless the user has their own of that name. In one that
// set-up wrote it upgrades the values that are still an earlier set-up's, and keeps the rest.
func serverPart(server agent.Server) part {
	if isTOML(server) {
		table := serverTable(server)
		add := func(text string) (string, error) { return addTOMLServer(text, server) }
		return part{path: server.Path, add: add, remove: table.Remove}
	}
	return jsonPart(server.Path,
		func(doc *edit.JSON) error { return addJSONServer(doc, server) },
		func(doc *edit.JSON) { removeJSONServer(doc, server) })
}

// hasServer reports whether the settings start a server of Tandem's name, whoever wrote it.
func hasServer(server agent.Server) bool {
	if isTOML(server) {
		return serverTable(server).Defined(readText(server.Path))
	}
	return readJSON(server.Path).Get(server.Section).Get(agent.ServerName).Exists()
}

func isTOML(server agent.Server) bool { return filepath.Ext(server.Path) == ".toml" }

func serverTable(server agent.Server) edit.Table {
	return edit.Table{Parent: server.Section, Name: agent.ServerName}
}

func addTOMLServer(text string, server agent.Server) (string, error) {
	table := serverTable(server)
	var body strings.Builder
	for _, member := range server.Members {
		fmt.Fprintf(&body, "%s = %s\n", member.Key, spaced(member.Value))
	}
	added, err := table.Add(text, body.String())
	if err != nil {
		return "", err
	}

	upgraded := added
	for _, member := range server.Members {
		if member.Former != "" {
			upgraded = table.Upgrade(upgraded, member.Key, spaced(member.Former), spaced(member.Value))
		}
	}
	if upgraded == added {
		return added, nil
	}
	// An earlier set-up wrote the table, which may lack whole settings too.
	for _, member := range server.Members {
		upgraded, err = table.AddSetting(upgraded, member.Key, spaced(member.Value))
		if err != nil {
			return "", err
		}
	}
	return upgraded, nil
}

// spaced puts a space after each comma of a list of strings, as people write it in TOML.
func spaced(value string) string { return strings.ReplaceAll(value, `","`, `", "`) }

func addJSONServer(doc *edit.JSON, server agent.Server) error {
	keys := []string{server.Section, agent.ServerName}
	found := doc.Get(keys...)
	if found.Exists() && !isOurServer(found, server) {
		return nil
	}
	if server.Schema != "" {
		if err := doc.Add([]string{"$schema"}, `"`+server.Schema+`"`); err != nil {
			return err
		}
	}

	var members []string
	for _, member := range server.Members {
		members = append(members, `"`+member.Key+`":`+member.Value)
		if member.Former != "" && found.Get(member.Key).Raw == member.Former {
			if err := doc.Replace(append(slices.Clip(keys), member.Key), member.Value); err != nil {
				return err
			}
		}
	}
	return doc.Add(keys, "{"+strings.Join(members, ",")+"}")
}

func removeJSONServer(doc *edit.JSON, server agent.Server) {
	keys := []string{server.Section, agent.ServerName}
	if !isOurServer(doc.Get(keys...), server) {
		return
	}
	doc.Remove(keys, anything)
	// Beside other settings the schema may be the user's. If it is not, the receipt takes it out.
	if server.Schema != "" && len(doc.Get().Map()) == 1 {
		doc.Remove([]string{"$schema"}, func(schema gjson.Result) bool { return schema.Str == server.Schema })
	}
}

// isOurServer reports whether an entry's command is one that set-up writes, or wrote.
func isOurServer(entry gjson.Result, server agent.Server) bool {
	command := entry.Get("command")
	if !command.Exists() {
		return false
	}
	for _, member := range server.Members {
		if member.Key == "command" {
			return command.Raw == member.Value || command.Raw == member.Former
		}
	}
	return false
}
