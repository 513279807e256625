package landing

// Foundation finds where a branch's own work begins. It returns the newest of the others' commits that has only
// others' commits under it, or "" if there is none, or if they are in several lines that no one commit tops.
func Foundation(g Graph, tip string, others Set) string {
	all := g.Reach(tip)
	below := all.Without(g.WithDescendants(all.Without(others)))
	tops := g.Tips(below)
	if len(tops) != 1 {
		return ""
	}
	return tops[0]
}
