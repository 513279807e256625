package importer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// defaultTag is the tag of the tasks that were given no other, and of all those in a file from before tags.
const defaultTag = "master"

// isTaskMaster reports whether a record is the whole of a tasks.json: a list of tasks, or one under each tag.
func isTaskMaster(r record) bool {
	for _, f := range r {
		if newRecord(f.value).get("tasks").IsArray() {
			return true
		}
	}
	return r.get("tasks").IsArray()
}

func (s *Source) readTaskMaster(_ string, file record) {
	if file.get("tasks").IsArray() {
		s.readTag(defaultTag, file.list("tasks"))
		return
	}
	for _, tag := range file {
		tasks := newRecord(tag.value).get("tasks")
		if !tasks.IsArray() {
			s.skip(Other, tag.key, "it is not a tag with a list of tasks")
			continue
		}
		s.readTag(tag.key, tasks.Array())
	}
}

// tagReader reads the tasks of one tag. Each tag numbers its tasks from 1.
type tagReader struct {
	*Source
	*outline
	tag    string
	byName map[string]*item
	// written has each task's dependencies, which can be looked up only when all the tasks have been read.
	written map[*item][]string
}

func (s *Source) readTag(tag string, tasks []gjson.Result) {
	t := tagReader{
		Source: s, outline: &outline{scope: string(TaskMaster) + ":" + tag}, tag: tag,
		byName: map[string]*item{}, written: map[*item][]string{},
	}
	t.readTasks(tasks, nil)
	for _, task := range t.items {
		for _, name := range t.written[task] {
			task.dependOn(t.find(name, task), tag+"/"+name)
		}
	}
	s.outlines = append(s.outlines, t.outline)
}

func (t tagReader) readTasks(tasks []gjson.Result, parent *item) {
	for n, task := range tasks {
		r := newRecord(task)
		if r == nil {
			t.skip(Issues, fmt.Sprintf("item %d of a list in %s", n+1, t.tag), notAnObject)
			continue
		}
		subtasks := r.list("subtasks")
		t.readTasks(subtasks, t.readTask(r, parent))
	}
}

func (t tagReader) readTask(r record, parent *item) *item {
	name := taskNumber(r.get("id"))
	priority := r.keyword("priority")
	if parent != nil {
		priority = cmp.Or(priority, string(parent.Issue.Priority))
		if name != "" && !strings.Contains(name, ".") {
			name = parent.name + "." + name
		}
	}
	d := newDraft(t.tag + "/" + name)
	d.Issue.Description = paragraphs(r.text("description"), r.text("details"))
	d.Issue.Acceptance = paragraphs(r.text("acceptance_criteria"), r.text("test_strategy"))
	d.Issue.CreatedAt = t.time(d.name(), r, "created_at")
	d.Issue.UpdatedAt = t.time(d.name(), r, "updated_at")
	t.setTitle(d, r.text("title"))
	t.setOwnStatus(d, r.keyword("status"))
	t.setPriority(d, priority)
	if t.tag != defaultTag {
		d.addLabel("tag:" + t.tag)
	}
	task := t.addItem(d, name, parent)
	if name != "" && t.byName[name] == nil {
		t.byName[name] = task
		d.Issue.Aliases = append(d.Issue.Aliases, string(d.Issue.ID))
	}
	for _, dependency := range r.list("dependencies") {
		t.written[task] = append(t.written[task], taskNumber(dependency))
	}
	t.reportUnread(d.name(), r, "parent_task_id", "parent_id")
	return task
}

// taskNumber reads an id as it was written, since 3.10 is not 3.1 here.
func taskNumber(id gjson.Result) string {
	if id.Type == gjson.Number {
		return strings.TrimSuffix(id.Raw, ".0")
	}
	return strings.TrimSpace(id.String())
}

// find looks up a dependency. In a subtask, a plain number means a sibling if there is one, and otherwise a task.
func (t tagReader) find(name string, from *item) *item {
	if from.parent != nil {
		sibling := t.byName[from.parent.name+"."+name]
		if sibling != nil && sibling != from {
			return sibling
		}
	}
	return t.byName[name]
}
