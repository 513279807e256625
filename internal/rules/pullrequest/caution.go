package pullrequest

import (
	"fmt"
	"slices"
	"strings"
)

// Caution says on one line what is amiss with a request that goes on waiting, or is empty. The request was opened
// against base, and tip is where git found its branch, if it looked.
func (r Record) Caution(status Status, base, tip string) string {
	var cautions []string
	if status.IsRetargeted(base) {
		cautions = append(cautions, fmt.Sprintf("it goes into %q, and lands only once %s has it", short(status.Base), base))
	}
	switch {
	case r.IsOthers(tip):
		cautions = append(cautions, fmt.Sprintf("someone else has pushed %.12s to it, which was not reviewed here", tip))
	case r.IsOutdated(tip):
		cautions = append(cautions, fmt.Sprintf("someone has set it back to %.12s, which is not the approved commit", tip))
	}
	for i, remark := range status.Remarks {
		unheard := !slices.Contains(r.Heard, remark.key())
		if unheard && r.isMendedSince(remark.Commit) && stillObjects(remark, status.Remarks[i+1:]) {
			cautions = append(cautions, handle(remark.Author)+" requested changes to the work as it was before it was mended")
		}
	}
	return strings.Join(cautions, "; ")
}
