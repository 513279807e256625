package process

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tandem/tandem/internal/sys/proctable"
)

func TestWhichProcessesBelongToATree(t *testing.T) {
	type table = []proctable.Process
	row := func(pid, parent, leader int, started int64) proctable.Process {
		return proctable.Process{PID: pid, Parent: parent, Leader: leader, Started: started}
	}
	root := row(10, 2, 10, 100)
	const markedPID = 77

	for name, c := range map[string]struct {
		table table
		want  []int
	}{
		"descendants, in any order":       {table{row(12, 11, 12, 102), row(11, 10, 11, 101), root}, []int{10, 11, 12}},
		"not its parent, nor a sibling":   {table{row(2, 1, 2, 50), root, row(11, 2, 2, 101)}, []int{10}},
		"an orphan in its session":        {table{row(11, 1, 10, 101)}, []int{11}},
		"a marked orphan, and its child":  {table{row(markedPID, 1, 60, 101), row(78, markedPID, 78, 102)}, []int{77, 78}},
		"not a marked one's session":      {table{row(markedPID, 5, 5, 101), row(5, 1, 5, 50), row(6, 5, 5, 102)}, []int{77}},
		"not a new holder of the root id": {table{row(10, 1, 10, 900), row(11, 10, 10, 901)}, nil},
		"not a child older than it":       {table{root, row(11, 10, 3, 99)}, []int{10}},
	} {
		var got []int
		for _, p := range family(c.table, table{root}, func(p proctable.Process) bool { return p.PID == markedPID }) {
			got = append(got, p.PID)
		}
		slices.Sort(got)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOutputIsCopiedUpToATerminatorThatComesInPieces(t *testing.T) {
	const printed = "a\x00b\x00EN\x00\x00"
	var got strings.Builder
	copyUntil(&got, iotest.OneByteReader(strings.NewReader(printed+"\x00ENDlater")), []byte("\x00END"))
	if got.String() != printed {
		t.Errorf("got %q", got.String())
	}
}
