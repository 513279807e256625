package importer

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

const planHint = `a plan's tasks are lines such as "- [ ] Parse dates", outside any code block`

var (
	checkboxLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|\r)[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[[ xX]\]`)
	})
	// tooDeep finds a line that opens more lists or quotes than any plan has. goldmark takes minutes over a long one.
	tooDeep = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[ \t]*(?:>[ \t]*|(?:[-*+]|\d+[.)])[ \t]+){100}`)
	})
	bold = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)\*\*([^*/\s][^*]*)\*\*`) })
)

func isNamedMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

// isMarkdownPlan reports whether the start of a file has a line with a checkbox, which no line of JSON can be.
func isMarkdownPlan(start []byte) bool { return !looksLikeJSON(start) && checkboxLine().Match(start) }

// startsAsJSON is looksLikeJSON for a file that has yet to be read.
func startsAsJSON(r *bufio.Reader) bool {
	start, _ := r.Peek(r.Size()) // A shorter file gives what it has.
	return looksLikeJSON(start)
}

// looksLikeJSON reports whether a text begins with an object, or a list of them.
func looksLikeJSON(start []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(start, "[ \t\r\n"), []byte("{"))
}

// readMarkdownText reads a Markdown file, and gives it Unix line ends.
func readMarkdownText(r io.Reader) (string, error) {
	source, err := text.Read("the file", r, text.MaxInput)
	if err != nil {
		return "", err
	}
	source = strings.ReplaceAll(source, "\r", "\n")
	number := 0
	for line := range strings.Lines(source) {
		number++
		if !utf8.ValidString(line) {
			return "", fault.New(fault.InvalidInput, "line %d is not UTF-8 text", number).
				WithHint("save the file as UTF-8")
		}
		if len(line) >= 100 && tooDeep().MatchString(line) {
			return "", fault.New(fault.InvalidInput, "line %d opens 100 lists or quotes, which is too many", number).
				WithHint(planHint)
		}
	}
	return source, nil
}

// cutFrontMatter divides a file at the end of the YAML between two lines of dashes, if it begins with any.
func cutFrontMatter(source string) (matter, body string) {
	lines := strings.SplitAfter(strings.TrimLeft(source, " \t\n"), "\n")
	isFence := func(line string) bool { return strings.TrimSpace(line) == "---" }
	end := 1 + slices.IndexFunc(lines[1:], isFence)
	if !isFence(lines[0]) || end == 0 {
		return "", source
	}
	return strings.Join(lines[1:end], ""), strings.Join(lines[end+1:], "")
}

// planReader turns the blocks of a Markdown plan into items.
type planReader struct {
	*Source
	*outline
	// written has each item's dependencies, which can be looked up only when all the items have been read.
	written  map[*item][]string
	children map[*item][]*item
}

func readMarkdown(r io.Reader) (*Source, error) {
	source, err := readMarkdownText(r)
	if err != nil {
		return nil, err
	}
	// Text that was pasted from a page has no-break spaces, which look like any other but mean nothing to Markdown.
	source = strings.ReplaceAll(source, "\u00a0", " ")
	matter, body := cutFrontMatter(source)
	// Two rules with a task between them are no front matter.
	if fields, err := readFrontMatter(matter); err == nil && !checkboxLine().MatchString(matter) {
		if fields.has("id") && fields.has("title") && fields.has("status") {
			return nil, fault.New(fault.InvalidInput, "it is one task of Backlog.md").
				WithHint("import the whole directory, as in: td import backlog")
		}
		source = strings.Repeat("\n", strings.Count(source, "\n")-strings.Count(body, "\n")) + body
	}
	file := readBlocks(source)
	if !file.holdsTasks() {
		return nil, fault.New(fault.InvalidInput, "the plan has no tasks").WithHint(planHint)
	}
	p := &planReader{
		Source: newSource(Markdown), outline: &outline{scope: string(Markdown), title: titleOf(file)},
		written: map[*item][]string{}, children: map[*item][]*item{},
	}
	if isSpecKit(file) {
		p.Format = SpecKit
	}
	if prose := paragraphs(dedent(file.body), p.readChildren(file, nil)); prose != "" {
		p.adjust(text.Clip(prose, 60), "text that is under no task, and under no heading with tasks, was left out")
	}
	p.closeFinishedHeadings()
	p.linkDependencies()
	if p.Format == SpecKit {
		p.orderPhases()
	}
	p.outlines = []*outline{p.outline}
	return p.Source, nil
}

// titleOf returns the heading that everything else is under, or "" if there is none.
func titleOf(file *block) string {
	withTasks := slices.DeleteFunc(slices.Clone(file.children), func(b *block) bool { return !b.holdsTasks() })
	if len(withTasks) > 1 || withTasks[0].level == 0 {
		return ""
	}
	return plainTitle(withTasks[0].title)
}

func plainTitle(title string) string {
	return strings.TrimSpace(bold().ReplaceAllString(title, "$1$2"))
}

// readChildren reads the blocks below one. It returns the sections that hold no tasks, such as "Constraints", as text.
func (p *planReader) readChildren(b *block, parent *item) string {
	var prose []string
	for _, child := range b.children {
		if child.holdsTasks() {
			p.readItem(child, parent)
			continue
		}
		heading := strings.Repeat("#", child.level) + " " + child.title
		prose = append(prose, heading, dedent(child.body), p.readChildren(child, parent))
	}
	return paragraphs(prose...)
}

func (p *planReader) readItem(b *block, parent *item) {
	d := newDraft(fmt.Sprint("line ", b.line))
	if isBlank(b.title) && dedent(b.body) == "" && len(b.children) == 0 {
		p.skip(Issues, d.name(), "the checkbox has no text")
		return
	}
	if parent != nil {
		d.Issue.Priority = parent.Issue.Priority
	}
	i := p.addItem(d, "", parent)
	p.children[parent] = append(p.children[parent], i)
	i.heading = b.level > 0
	switch {
	case i.heading:
		d.Issue.Type = todo.Epic
	case strings.EqualFold(b.mark, "x"):
		d.Issue.Status = todo.Closed
	case b.mark != "":
		p.adjust(d.name(), fmt.Sprintf("the mark [%s] is not a tick, so the task is open", b.mark))
	}
	title := plainTitle(b.title)
	i.key = titleKey(title)
	if p.Format == SpecKit {
		title = p.readSpecKitTitle(i, title)
	}
	d.Issue.Description = dedent(p.readFields(i, b.body))
	p.setTitle(d, title)
	i.key = cmp.Or(i.key, titleKey(d.Issue.Title))
	if prose := p.readChildren(b, i); prose != "" {
		d.Issue.Description = paragraphs(d.Issue.Description, prose)
	}
}

// closeFinishedHeadings closes each epic whose tasks are all ticked.
func (p *planReader) closeFinishedHeadings() {
	for _, i := range p.items {
		if i.heading && len(p.openTasks(i)) == 0 {
			i.Issue.Status = todo.Closed
		}
	}
}

// openTasks lists the tasks that are not ticked, at any depth below an item.
func (p *planReader) openTasks(above *item) []*item {
	var open []*item
	for _, child := range p.children[above] {
		if !child.heading && child.Issue.Status != todo.Closed {
			open = append(open, child)
		}
		open = append(open, p.openTasks(child)...)
	}
	return open
}

// awaited lists what to depend on in order to wait for an item. For a heading that is its tasks: an epic stays open
// until someone closes it, and agents that work through the night would stop there.
func (p *planReader) awaited(i *item) []*item {
	const mostTasks = 500 // An issue may have 1,000 dependencies.
	if !i.heading {
		return []*item{i}
	}
	tasks := p.openTasks(i)
	if len(tasks) == 0 || len(tasks) > mostTasks {
		return []*item{i}
	}
	return tasks
}
