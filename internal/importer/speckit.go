package importer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

var (
	// specKitTask matches the start of "T012 [P] [US1] Create the model": the id, and then the tags.
	specKitTask = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\[?(T\d{2,}(?:\.\d+|-?[a-z]\d*)?)\]?[:.]?((?:\s+\[[\w-]+\])*)(?:\s+|$)`)
	})
	specKitNeeds = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\bdepends on:?((?:[\s,]*(?:and )?T\d+[a-z]?\b(?:\s*[-–]\s*T\d+[a-z]?\b)?)+)`)
	})
	// specKitRange matches "T012", or "T012-T015".
	specKitRange = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(T\d+[a-z]?)(?:\s*[-–]\s*(T\d+[a-z]?))?`)
	})
	specKitPriority = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\(Priority: (P[0-4])\)`) })
)

// isSpecKit reports whether the first task of a plan is numbered as spec-kit numbers them, or any task under a heading
// that begins with "Phase".
func isSpecKit(file *block) bool {
	var tasks, inPhases []*block
	var walk func(b *block, inPhase bool)
	walk = func(b *block, inPhase bool) {
		if b.level == 0 {
			tasks = append(tasks, b)
			if inPhase {
				inPhases = append(inPhases, b)
			}
		}
		for _, child := range b.children {
			walk(child, inPhase || strings.HasPrefix(titleKey(b.title), "phase"))
		}
	}
	walk(file, false)
	numbered := func(b *block) bool { return specKitTask().MatchString(plainTitle(b.title)) }
	return numbered(tasks[0]) || slices.ContainsFunc(inPhases, numbered)
}

// readSpecKitTitle takes what spec-kit puts in a title, and returns the title without its tags.
func (p *planReader) readSpecKitTitle(i *item, title string) string {
	if priority := specKitPriority().FindStringSubmatch(title); priority != nil {
		i.Issue.Priority = todo.Priority(strings.ToUpper(priority[1]))
	}
	match := specKitTask().FindStringSubmatch(title)
	if match == nil || i.heading {
		return title
	}
	name, sentence := match[1], title[len(match[0]):]
	if err := i.setName(name); err != nil {
		return title
	}
	i.key = titleKey(sentence) // spec-kit numbers the tasks anew when one is inserted.
	for tag := range strings.FieldsSeq(match[2]) {
		label := strings.Trim(tag, "[]")
		if strings.EqualFold(label, "P") {
			label = "parallel"
		}
		i.addLabel(label)
	}
	if needs := specKitNeeds().FindStringSubmatch(sentence); needs != nil {
		p.written[i] = append(p.written[i], p.namesIn(needs[1])...)
	}
	for _, path := range journal.Extract(sentence).Files {
		// A bare "plan.md", like anything among the specifications, is where to read and not where to write.
		forReading := !strings.Contains(path, "/") || strings.HasPrefix(path, "specs/") ||
			strings.HasPrefix(path, "contracts/")
		if !forReading {
			_ = i.addTouches([]string{path}) // What is no path in the worktree is only a word of the title.
		}
	}
	return name + " " + sentence
}

// namesIn lists the tasks that a text such as "T003, T005-T008" means.
func (p *planReader) namesIn(list string) []string {
	var names []string
	for _, match := range specKitRange().FindAllStringSubmatch(list, -1) {
		names = append(names, match[1])
		if match[2] == "" {
			continue
		}
		from, to := p.indexOf(match[1]), p.indexOf(match[2])
		for n := from + 1; from >= 0 && n < to; n++ {
			if p.items[n].name != "" {
				names = append(names, p.items[n].name)
			}
		}
		names = append(names, match[2])
	}
	return names
}

func (p *planReader) indexOf(name string) int {
	return slices.IndexFunc(p.items, func(i *item) bool { return strings.EqualFold(i.name, name) })
}

// orderPhases makes each phase wait for the last unfinished one before it. The phases are the headings under the title.
func (p *planReader) orderPhases() {
	phases := p.children[nil]
	for len(phases) == 1 && !strings.HasPrefix(phases[0].key, "phase") {
		phases = p.children[phases[0]]
	}
	var previous *item
	for _, phase := range phases {
		if !phase.heading || phase.Issue.Status == todo.Closed {
			continue
		}
		if previous != nil {
			phase.follows = p.awaited(previous)
		}
		previous = phase
	}
}
