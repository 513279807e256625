package replanning

// None stands for no item, where an index is expected.
const None = -1

// Item is a task or a heading of a plan.
type Item struct {
	// Name is the id that the plan gives it, if any.
	Name, Title, Description string
	// Parent is the index of the item above it, or None.
	Parent int
}

// Pair returns, for each item of an edited plan, the index of the earlier item that it is, or None if it is new.
// The surest signs are tried first, so that of two items called "Write tests" each finds its own.
func Pair(items, earlier []Item, byName bool) []int {
	p := newPairing(items, earlier)
	p.pairEach(p.sameNameAndTitle)
	p.pairEach(p.samePlace)
	p.pairEach(p.samePlace, p.renamedParent, p.moved)
	if byName {
		p.pairEach(p.samePlace, p.sameName)
	}
	p.pairEach(p.samePlace, p.sameDescription)
	return p.pairs
}

// pairing is the state of one call of [Pair].
type pairing struct {
	items, earlier []Item
	pairs          []int
	// taken marks the earlier items that have been paired.
	taken []bool
	// titled, named and described list the earlier items by those fields.
	titled, named, described map[string][]int
	// titles are those of the edited plan.
	titles map[string]bool
	// children and earlierChildren have the titles directly below each item.
	children, earlierChildren map[int][]string
}

func newPairing(items, earlier []Item) *pairing {
	p := &pairing{
		items: items, earlier: earlier, taken: make([]bool, len(earlier)),
		titled: map[string][]int{}, named: map[string][]int{}, described: map[string][]int{},
		titles: map[string]bool{}, children: map[int][]string{}, earlierChildren: map[int][]string{},
	}
	for _, item := range items {
		p.pairs = append(p.pairs, None)
		p.titles[item.Title] = true
		p.children[item.Parent] = append(p.children[item.Parent], item.Title)
	}
	for n, item := range earlier {
		p.titled[item.Title] = append(p.titled[item.Title], n)
		p.named[item.Name] = append(p.named[item.Name], n)
		p.described[item.Description] = append(p.described[item.Description], n)
		p.earlierChildren[item.Parent] = append(p.earlierChildren[item.Parent], item.Title)
	}
	delete(p.named, "")
	delete(p.described, "")
	return p
}

// pairEach gives each item that has no pair yet the first one that a sign finds.
func (p *pairing) pairEach(signs ...func(n int) int) {
	for n := range p.items {
		for _, sign := range signs {
			if p.pairs[n] != None {
				break
			}
			p.pairs[n] = sign(n)
			if p.pairs[n] != None {
				p.taken[p.pairs[n]] = true
			}
		}
	}
}

// first returns the first of the candidates that is free and fits.
func (p *pairing) first(candidates []int, fits func(earlier Item) bool) int {
	for _, candidate := range candidates {
		if !p.taken[candidate] && fits(p.earlier[candidate]) {
			return candidate
		}
	}
	return None
}

func (p *pairing) sameParent(item, earlier Item) bool {
	if item.Parent == None || earlier.Parent == None {
		return item.Parent == earlier.Parent
	}
	return p.pairs[item.Parent] == earlier.Parent
}

func (p *pairing) sameNameAndTitle(n int) int {
	item := p.items[n]
	return p.first(p.named[item.Name], func(earlier Item) bool { return earlier.Title == item.Title })
}

func (p *pairing) samePlace(n int) int {
	item := p.items[n]
	return p.first(p.titled[item.Title], func(earlier Item) bool { return p.sameParent(item, earlier) })
}

// renamedParent finds a heading whose title has gone from the plan, and most of whose tasks are below this item.
func (p *pairing) renamedParent(n int) int {
	children := p.children[n]
	if len(p.titled[p.items[n].Title]) > 0 {
		return None
	}
	tried := map[int]bool{None: true}
	for _, title := range children {
		for _, child := range p.titled[title] {
			parent := p.earlier[child].Parent
			if tried[parent] || p.taken[parent] || p.titles[p.earlier[parent].Title] {
				continue
			}
			tried[parent] = true
			others := p.earlierChildren[parent]
			if 2*Shared(children, others) > min(len(children), len(others)) {
				return parent
			}
		}
	}
	return None
}

// moved finds the title under another parent. If one section was cut out and another was added, a "Write tests" in
// each is no move, so one of the two parents must be in both plans.
func (p *pairing) moved(n int) int {
	item := p.items[n]
	parentWasThere := item.Parent == None || p.pairs[item.Parent] != None
	return p.first(p.titled[item.Title], func(earlier Item) bool {
		return parentWasThere || earlier.Parent == None || p.taken[earlier.Parent]
	})
}

func (p *pairing) sameName(n int) int {
	return p.first(p.named[p.items[n].Name], func(Item) bool { return true })
}

func (p *pairing) sameDescription(n int) int {
	item := p.items[n]
	return p.first(p.described[item.Description], func(earlier Item) bool { return p.sameParent(item, earlier) })
}
