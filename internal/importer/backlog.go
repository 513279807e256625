package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// backlogRoot returns the directory in which Backlog.md keeps a project, given that, its tasks or its parent.
func backlogRoot(dir string) (string, bool) {
	candidates := []string{dir, filepath.Join(dir, "backlog"), filepath.Join(dir, ".backlog")}
	if filepath.Base(dir) == "tasks" {
		candidates = append(candidates, filepath.Dir(dir))
	}
	for _, root := range candidates {
		hasTasks := len(markdownFiles(root, "tasks"))+len(markdownFiles(root, "completed")) > 0
		if hasTasks && (root != dir || !isFile(filepath.Join(dir, "backlog", "config.yml"))) {
			return root, true
		}
	}
	return "", false
}

// markdownFiles lists the Markdown files of one folder, by their paths from root.
func markdownFiles(root, folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(root, folder)) // Most projects lack some of the folders.
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
			paths = append(paths, folder+"/"+entry.Name())
		}
	}
	return paths
}

// backlogReader reads the task files of one Backlog.md project.
type backlogReader struct {
	*Source
	*outline
	// lastStatus is the board's last column, which means done whatever it is called.
	lastStatus string
	fields     map[*item]record
}

func readBacklog(ctx context.Context, root string) (*Source, error) {
	b := &backlogReader{Source: newSource(Backlog), outline: &outline{scope: string(Backlog)}, fields: map[*item]record{}}
	settings, _ := readMarkdownFile(filepath.Join(root, "config.yml")) // The tasks make sense without it.
	config, _ := readFrontMatter(settings)
	b.title = config.word("project_name")
	if statuses := config.words("statuses"); len(statuses) > 1 {
		b.lastStatus = statuses[len(statuses)-1]
	}
	for _, folder := range []string{"tasks", "completed", "drafts", "archive/tasks"} {
		for _, path := range markdownFiles(root, folder) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err := b.readTask(root, path); err != nil {
				b.skip(Issues, path, err.Error())
			}
		}
	}
	if len(b.items) == 0 {
		return nil, fault.New(fault.InvalidInput, "none of the files in its tasks folder is a task of Backlog.md").
			WithHint(formatsHint)
	}
	b.link()
	b.outlines = []*outline{b.outline}
	return b.Source, nil
}

func readMarkdownFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readMarkdownText(file)
}

func (b *backlogReader) readTask(root, path string) error {
	source, err := readMarkdownFile(filepath.Join(root, path))
	if err != nil {
		return err
	}
	matter, body := cutFrontMatter(source)
	r, err := readFrontMatter(matter)
	if err != nil {
		return err
	}
	name := r.word("id")
	if name == "" {
		return fault.New(fault.InvalidInput, "the file has no front matter with an id")
	}
	d := newDraft(name)
	issue := &d.Issue
	issue.Creator = session.ID(strings.TrimPrefix(r.word("reporter"), "@"))
	issue.CreatedAt = b.time(name, r, "created_date")
	issue.UpdatedAt = b.time(name, r, "updated_date")
	issue.Due = b.date(name, r, "due_date")
	issue.Sprint = r.word("milestone")
	b.readStatus(d, r, path)
	b.readSections(d, body)
	b.setTitle(d, r.text("title"))
	b.setType(d, strings.Replace(r.keyword("type"), "enhancement", "feature", 1))
	b.setPriority(d, r.keyword("priority"))
	for _, label := range r.words("labels") {
		d.addLabel(label)
	}
	for _, reference := range slices.Concat(r.texts("references"), r.texts("documentation")) {
		d.addReference(reference)
	}
	for _, file := range r.texts("modified_files") {
		d.Files = append(d.Files, todo.Link{Path: file, Role: todo.RoleImplementation})
	}
	var assignees []string
	for _, assignee := range r.words("assignee") {
		assignees = append(assignees, strings.TrimPrefix(assignee, "@"))
	}
	d.assign(assignees)
	b.reportUnread(name, r, "ordinal", "subtasks", "dependencies", "parent_task_id", "parent")
	b.fields[b.addItem(d, name, nil)] = r
	return nil
}

func (b *backlogReader) readStatus(d *draft, r record, path string) {
	status := r.keyword("status")
	switch {
	case strings.HasPrefix(path, "completed/"), status != "" && strings.EqualFold(r.word("status"), b.lastStatus):
		status = "done"
	case strings.HasPrefix(path, "drafts/"):
		status = "draft"
	case strings.HasPrefix(path, "archive/") && status != "done":
		status = "cancelled"
	}
	b.setOwnStatus(d, status)
}

// link looks up parents and dependencies. A project can change its prefix, after which BACK-7 is still task-7 in the
// files that name it, so a task is found by its number alone where its id finds nothing.
func (b *backlogReader) link() {
	called := map[string]*item{}
	for _, task := range b.items {
		for _, name := range []string{strings.ToLower(task.name), backlogNumber(task.name)} {
			called[name] = cmp.Or(called[name], task)
		}
	}
	find := func(name string) *item { return cmp.Or(called[strings.ToLower(name)], called[backlogNumber(name)]) }
	for _, task := range b.items {
		for _, name := range b.fields[task].words("dependencies") {
			task.dependOn(find(name), name)
		}
		name := b.fields[task].word("parent_task_id", "parent")
		parent := find(name)
		switch {
		case name == "":
		case parent == nil:
			task.Issue.Parent = todo.ID(name)
		case parent.isWithin(task):
			b.skip(Parents, task.name+" → "+name, "the link would close a cycle")
		default:
			task.parent = parent
		}
	}
}

// isWithin reports whether an item is the other, or is below it.
func (i *item) isWithin(other *item) bool {
	for i != nil && i != other {
		i = i.parent
	}
	return i != nil
}

// backlogNumber returns an id without its prefix or its padding: BACK-007.01 is 7.1.
func backlogNumber(id string) string {
	parts := strings.Split(id[strings.LastIndex(id, "-")+1:], ".")
	for n, part := range parts {
		parts[n] = cmp.Or(strings.TrimLeft(part, "0"), "0")
	}
	return strings.Join(parts, ".")
}

// bareHandle matches "assignee: @ada" and "- @ada", which Backlog.md accepts though YAML does not.
var bareHandle = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^\s*-\s+|^(?:assignee|reporter|author):\s*\[?|, )(@[\w.-]+)\s*?($|\]|,)`)
})

// readFrontMatter reads YAML as a record of strings and lists of strings. Values stay as they were written, so that
// the id 3.10 does not become a number.
func readFrontMatter(matter string) (record, error) {
	var nodes map[string]yaml.Node
	if yaml.Unmarshal([]byte(matter), &nodes) != nil {
		quoted := bareHandle().ReplaceAllString(matter, `$1"$2"$3`)
		if err := yaml.Unmarshal([]byte(quoted), &nodes); err != nil {
			return nil, fault.New(fault.InvalidInput, "the front matter cannot be read: %w", err)
		}
	}
	fields := map[string]any{}
	for key, node := range nodes {
		var items []string
		if node.Kind == yaml.SequenceNode && node.Decode(&items) == nil {
			fields[key] = items
		} else if node.ShortTag() != "!!null" {
			fields[key] = node.Value
		}
	}
	encoded, err := json.Marshal(fields)
	return newRecord(gjson.ParseBytes(encoded)), err
}
