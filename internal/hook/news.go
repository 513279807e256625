package hook

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
)

// maxNews leaves room in an answer for a denial, or for the start of a briefing.
const maxNews = maxAnswer - 1500

// addNews puts what others have said to the agent before all else, since an answer that is too long loses its end.
// The agent has a session where it works and one in each worktree that it edits, and any of them may hold an issue.
//
// It reports no failure: the event's own handling has met the same one, and the news stays for later.
func (h *handler) addNews(ctx context.Context) {
	projects := h.edited
	here, err := coord.Open(h.opts)
	isHere := func(p *coord.Project) bool { return p.Root() == here.Root() }
	if err == nil && !slices.ContainsFunc(projects, isHere) {
		projects = append(projects, here)
	}
	var news []string
	for _, p := range projects {
		used := len(strings.Join(news, "\n"))
		more, _ := p.Hooks().News(ctx, h.event.SubAgent, maxNews-used)
		news = append(news, more...)
	}
	if len(news) > 0 {
		h.forAgent = slices.Concat([]string{"News from Tandem about your work:"}, news, h.forAgent)
	}
}
