package tui

import "slices"

// pager scrolls a document, which is laid out again only when its content or the width changes.
type pager struct {
	write func(*document)
	doc   document
	// top is the first line in view, and height is how many lines the last frame had room for.
	top, height int
}

// setContent replaces the content, and keeps the scroll position.
func (p *pager) setContent(write func(*document)) {
	p.write = write
	p.doc = document{}
}

// setContentAtEnd is setContent for a text that grows. If the end was in view, it stays in view.
func (p *pager) setContentAtEnd(write func(*document)) {
	if p.top+p.height >= len(p.doc.lines) {
		p.top = toBottom.steps(0)
	}
	p.setContent(write)
}

// scrolls reports whether the document is longer than the room for it.
func (p *pager) scrolls() bool { return len(p.doc.lines) > p.height }

func (p *pager) move(m motion) {
	p.top = clamp(p.top+m.steps(p.height), 0, len(p.doc.lines)-p.height)
}

func (p *pager) wheel(m motion) {
	const linesPerNotch = 3
	for range linesPerNotch {
		p.move(m)
	}
}

// layOut returns all the lines of the document at a width.
func (p *pager) layOut(width int) []line {
	if p.doc.width != width && p.write != nil {
		p.doc = document{width: width}
		p.write(&p.doc)
	}
	return p.doc.lines
}

// scrollbarWidth is the number of cells that a pager keeps free on its right.
const scrollbarWidth = 2

// visible returns the lines in view, with a scrollbar if there are more.
func (p *pager) visible(width, height int) []line {
	lines := p.layOut(width - scrollbarWidth)
	p.height = height
	if !p.scrolls() {
		return lines
	}
	lastTop := len(lines) - height
	p.top = min(p.top, lastTop)
	thumbSize := max(1, height*height/len(lines))
	thumbStart := p.top * (height - thumbSize) / lastTop

	shown := slices.Clone(lines[p.top : p.top+height])
	for i := range shown {
		scrollbar := faint.text(" │")
		if i >= thumbStart && i < thumbStart+thumbSize {
			scrollbar = accent.text(" ┃")
		}
		shown[i] = append(shown[i].fit(width-scrollbarWidth), scrollbar)
	}
	return shown
}

func (p *pager) draw(s *screen, a area) {
	s.put(a, p.visible(a.width, a.height)...)
	s.onWheel(a, p.wheel)
}
