package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// fieldLine matches "Priority: P1", also as a bullet and with its name in bold.
var fieldLine = sync.OnceValue(func() *regexp.Regexp {
	const names = `id|type|priority|labels|touches|depends +on|depends|dependencies|acceptance +criteria|acceptance`
	return regexp.MustCompile(`(?i)^\s*([-*+]\s+)?(?:\*\*)?(` + names + `)(?::\*\*|\*\*:|:)\s*(.*)$`)
})

// readFields sets the fields that the lines under an item give, and returns the other lines. A line whose value makes
// no sense as that field may be prose, so it is among them.
func (p *planReader) readFields(i *item, lines []bodyLine) []bodyLine {
	var others []bodyLine
	for n := 0; n < len(lines); n++ {
		match := fieldLine().FindStringSubmatch(lines[n].text)
		if match == nil || lines[n].code {
			others = append(others, lines[n])
			continue
		}
		name, value := strings.ToLower(strings.Fields(match[2])[0]), strings.TrimSpace(match[3])
		more := continuation(lines[n:], match[1] != "", value == "")
		value = strings.TrimSpace(value + "\n" + dedent(more))
		if err := p.setField(i, name, value); err != nil {
			p.adjust(fmt.Sprintf("%s (%v)", i.draft.name(), err), "a field that cannot be read stays in the description")
			others = append(others, lines[n])
			continue
		}
		n += len(more)
	}
	return others
}

// continuation returns the lines that go on from the field in the first: those that are indented further or, if the
// field has no value on its own line and is no bullet, all of them up to a blank line or the next field.
func continuation(lines []bodyLine, isBullet, isBare bool) []bodyLine {
	end := 1
	for ; end < len(lines) && !isBlank(lines[end].text); end++ {
		line := lines[end].text
		indented := indentOf(line) > indentOf(lines[0].text)
		goesOn := indented || (isBare && !isBullet)
		if !goesOn || fieldLine().MatchString(line) {
			break
		}
	}
	return lines[1:end]
}

func (p *planReader) setField(i *item, name, value string) error {
	if value == "" {
		return fault.New(fault.InvalidInput, "%s has no value", name)
	}
	switch name {
	case "id":
		return i.setName(strings.Trim(value, "`"))
	case "type":
		return parseInto(&i.Issue.Type, todo.ParseType, value)
	case "priority":
		return parseInto(&i.Issue.Priority, todo.ParsePriority, value)
	case "labels":
		for _, label := range listed(value) {
			i.addLabel(label)
		}
	case "touches":
		return i.addTouches(listed(value))
	case "acceptance":
		i.Issue.Acceptance = strings.TrimSpace(i.Issue.Acceptance + "\n" + value)
	default:
		p.written[i] = append(p.written[i], unbulleted(value)...)
	}
	return nil
}

// parseInto sets a field, unless the value cannot be parsed.
func parseInto[V any](field *V, parse func(string) (V, error), value string) error {
	parsed, err := parse(strings.Trim(value, "`*. "))
	if err == nil {
		*field = parsed
	}
	return err
}

func (i *item) setName(name string) error {
	const longest = 64
	if len(name) > longest || len(strings.Fields(name)) != 1 || strings.HasPrefix(name, planAlias) {
		return fault.New(fault.InvalidInput, "an id is one short word, not %q", text.Clip(name, 40))
	}
	i.name = name
	i.Issue.Aliases = append(i.Issue.Aliases, name)
	return nil
}

func (i *item) addTouches(written []string) error {
	touches := slices.Clone(i.Issue.Touches)
	for _, path := range written {
		pattern, err := workspace.ParsePattern(path)
		if err != nil {
			return err
		}
		if !slices.Contains(touches, string(pattern)) {
			touches = append(touches, string(pattern))
		}
	}
	i.Issue.Touches = touches
	return nil
}

// unbulleted returns the lines of a value, without their bullets.
func unbulleted(value string) []string {
	var lines []string
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		for _, bullet := range []string{"- ", "* ", "+ "} {
			line = strings.TrimPrefix(line, bullet)
		}
		lines = append(lines, line)
	}
	return lines
}

// listed cuts a value at its commas and line ends, and drops the quotes around each part.
func listed(value string) []string {
	var parts []string
	for _, part := range workspace.SplitPatterns(strings.Join(unbulleted(value), ",")) {
		parts = append(parts, strings.Trim(part, "`\" "))
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}

// linkDependencies looks up what each item says it depends on: an id in the plan, a title, or an issue that is here.
func (p *planReader) linkDependencies() {
	called := map[string][]*item{}
	for _, i := range p.items {
		called[i.key] = append(called[i.key], i)
		if name := titleKey(i.name); name != "" && name != i.key {
			called[name] = append(called[name], i)
		}
	}
	for _, i := range p.items {
		for _, line := range p.written[i] {
			names := listed(line)
			if len(called[titleKey(line)]) > 0 {
				names = []string{line} // a title with a comma in it
			}
			for _, name := range names {
				p.linkTo(i, name, called[titleKey(name)])
			}
		}
	}
}

// linkTo makes an item depend on the one of the candidates that it means: the only one, or the only one beside it.
func (p *planReader) linkTo(i *item, name string, candidates []*item) {
	meant := candidates
	if len(candidates) > 1 {
		meant = slices.DeleteFunc(slices.Clone(candidates), func(other *item) bool { return other.parent != i.parent })
	}
	switch {
	case len(meant) == 1:
		i.needs = append(i.needs, p.awaited(meant[0])...)
	case len(candidates) > 1:
		p.skip(Dependencies, i.draft.name()+" → "+name, "several items have that title: give one an Id, and name that")
	case !slices.Contains([]string{"none", "nothing", "n/a", "-"}, titleKey(name)):
		i.dependOn(nil, name)
	}
}
