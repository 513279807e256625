package importer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	mdtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// block is a heading or a checkbox item of a Markdown file, with what is written under it.
type block struct {
	title string
	// level is a heading's, from 1, and 0 for a checkbox.
	level int
	// mark is what stands between a checkbox's brackets.
	mark string
	// line counts from 1.
	line     int
	body     []bodyLine
	children []*block
}

// bodyLine is a line of text, as it was written.
type bodyLine struct {
	text string
	// code says that the line is in a block of code or HTML, where nothing has a meaning.
	code bool
}

// holdsTasks reports whether the block is a checkbox, or has one anywhere below it.
func (b *block) holdsTasks() bool {
	return b.level == 0 || slices.ContainsFunc(b.children, (*block).holdsTasks)
}

// checkbox also takes the marks that other tools give to work that is begun or dropped, so that it is not lost.
var checkbox = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[ *([xX~/-]?) *\](?:\s+|$)`)
})

// blockReader divides a file's lines among its blocks. goldmark says where each block begins, and the text is then
// taken from the lines, so that a description keeps the Markdown that it was written in.
type blockReader struct {
	source []byte
	lines  []string
	// starts has the offset of each line.
	starts []int
	// owners has the block whose body each line is in. It is nil for a line that is in none, such as a title.
	owners []*block
	code   []bool
}

// readBlocks returns the whole file as a block, which is above every heading.
func readBlocks(source string) *block {
	r := &blockReader{source: []byte(source)}
	offset := 0
	for line := range strings.Lines(source) {
		r.lines = append(r.lines, strings.TrimRight(line, "\n"))
		r.starts = append(r.starts, offset)
		offset += len(line)
	}
	r.owners, r.code = make([]*block, len(r.lines)), make([]bool, len(r.lines))

	file := &block{level: -1}
	open := []*block{file}
	for node := blockParser().Parse(r.source).FirstChild(); node != nil; node = node.NextSibling() {
		heading, ok := node.(*ast.Heading)
		if !ok {
			end := r.endOf(node, len(r.lines))
			r.give(open[len(open)-1], r.startOf(node), end)
			r.readNode(node, open[len(open)-1], end)
			continue
		}
		for open[len(open)-1].level >= heading.Level {
			open = open[:len(open)-1]
		}
		section := &block{title: r.textOf(heading), level: heading.Level, line: r.startOf(node) + 1}
		open[len(open)-1].children = append(open[len(open)-1].children, section)
		open = append(open, section)
	}
	for n, owner := range r.owners {
		if owner != nil {
			owner.body = append(owner.body, bodyLine{r.lines[n], r.code[n]})
		}
	}
	return file
}

// blockParser knows CommonMark's blocks, in goldmark's own order, and nothing of what is inside a line.
func blockParser() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
}

// readNode finds the checkboxes and the code in a node, whose lines belong to owner so far and stop before end.
func (r *blockReader) readNode(node ast.Node, owner *block, end int) {
	start := r.startOf(node)
	switch node.Kind() {
	case ast.KindThematicBreak:
		r.give(nil, start, min(start+1, end))
	case ast.KindCodeBlock, ast.KindHTMLBlock:
		for n := start; n < end; n++ {
			r.code[n] = true
		}
		if html, ok := node.(*ast.HTMLBlock); ok && html.HTMLBlockKind == ast.HTMLBlockKind2 {
			r.give(nil, start, end) // a comment
		}
	case ast.KindListItem:
		if task := r.taskOf(node); task != nil {
			owner.children = append(owner.children, task)
			owner = task
			r.give(nil, start, task.line)
			r.give(task, task.line, end)
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if _, isBlock := child.(ast.BlockNode); isBlock {
			r.readNode(child, owner, r.endOf(child, end))
		}
	}
}

// taskOf returns the task that a list item is, or nil if it does not begin with a checkbox.
func (r *blockReader) taskOf(listItem ast.Node) *block {
	prose := proseOf(listItem.FirstChild())
	if len(prose) == 0 {
		return nil
	}
	line := strings.TrimSpace(string(prose[0].Bytes(r.source)))
	match := checkbox().FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	return &block{title: line[len(match[0]):], mark: match[1], line: r.lineAt(prose[0].Start) + 1}
}

// proseOf returns the lines of a paragraph or a heading. Any other node has none.
func proseOf(node ast.Node) []mdtext.Segment {
	if block, ok := node.(ast.BlockNode); ok {
		return block.Source()
	}
	return nil
}

func (r *blockReader) textOf(node ast.Node) string {
	var text []byte
	for _, line := range proseOf(node) {
		text = append(text, line.Bytes(r.source)...)
	}
	return string(text)
}

func (r *blockReader) give(owner *block, start, end int) {
	for n := start; n < end; n++ {
		r.owners[n] = owner
	}
}

// startOf returns the index of a node's first line.
func (r *blockReader) startOf(node ast.Node) int {
	if prose := proseOf(node); len(prose) > 0 {
		return r.lineAt(prose[0].Start)
	}
	return r.lineAt(node.Pos())
}

// endOf returns the index of the line after a node: where the next begins, or else where their parent ends.
func (r *blockReader) endOf(node ast.Node, parentEnd int) int {
	if next := node.NextSibling(); next != nil {
		return r.startOf(next)
	}
	return parentEnd
}

func (r *blockReader) lineAt(offset int) int {
	after, _ := slices.BinarySearch(r.starts, offset+1)
	return max(0, after-1)
}

// dedent joins lines, without the indentation that they all share or more than one blank line in a row outside code.
func dedent(lines []bodyLine) string {
	shared := -1
	for _, line := range lines {
		if !isBlank(line.text) && (shared < 0 || indentOf(line.text) < shared) {
			shared = indentOf(line.text)
		}
	}
	var kept []string
	for n, line := range lines {
		if !isBlank(line.text) {
			kept = append(kept, strings.TrimRight(line.text[shared:], " \t"))
		} else if n > 0 && (line.code || !isBlank(lines[n-1].text)) {
			kept = append(kept, "")
		}
	}
	return strings.Trim(strings.Join(kept, "\n"), "\n")
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
