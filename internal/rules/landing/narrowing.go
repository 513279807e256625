package landing

// Narrowing finds the issue that makes a batch fail its check, in about log2(n) runs.
//
// A batch is merged in order, so for each k there is a commit with its first k issues. The culprit is the
// issue with which one of those commits fails, where the commit before it does not. So of two issues that
// fail only together, it is the later one.
type Narrowing struct {
	// Passes is how many issues are taken to pass together, and Fails is how many are known to fail.
	Passes, Fails int
}

// Next says how many issues to check next. It reports false once the culprit is known.
func (n Narrowing) Next() (count int, more bool) {
	return (n.Passes + n.Fails) / 2, n.Fails-n.Passes > 1
}

// After takes in how the check went on the first count issues.
func (n Narrowing) After(count int, passed bool) Narrowing {
	if passed {
		n.Passes = count
	} else {
		n.Fails = count
	}
	return n
}

// Culprit is the place in the batch, from 0, of the issue to blame. It is only a suspect until
// the commit before it has been seen to pass: on a base that fails, it is the first issue.
func (n Narrowing) Culprit() int { return n.Fails - 1 }
