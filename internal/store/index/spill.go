package index

import "maps"

// AllowSpill lets [Index.Spill] write to the index's directory. The log's lock must be held until the index is closed.
func (x *Index) AllowSpill() { x.maySpill = true }

// Spill keeps a long replay small, by moving changes from memory to files once they are many. Other processes see
// none of it until Save. It must not be called during a scan.
//
// If the files cannot be written, as on a full disk, the changes stay in memory, so that a read still gets its answer.
func (x *Index) Spill() {
	for s := range sectionCount {
		if !x.maySpill || x.changes[s].memory() <= s.layout().spillAt {
			continue
		}
		if x.changes[s].queues {
			x.startSpill(s, overdueInReplay)
		} else if x.flush(s, overdueInReplay) != nil {
			x.maySpill = false
		}
	}
}

// spill is a flush of one section that runs beside the replay, since flushing is a third of the work. It works on
// an index of its own, so the two share nothing.
type spill struct {
	index  *Index
	result chan error
}

// startSpill hands a section's changes to a spill. Later ones are queued meanwhile.
func (x *Index) startSpill(s Section, isOverdue overdueRule) {
	x.finishSpill(s)
	if x.err != nil || x.prepareDir() != nil {
		x.maySpill = false
		return
	}
	own := &Index{dir: x.dir, saved: x.saved, current: x.current, unsavedFiles: maps.Clone(x.unsavedFiles)}
	own.changes[s] = x.changes[s]
	x.changes[s] = changes{queues: true, queued: make([]byte, 0, cap(own.changes[s].queued))}
	result := make(chan error, 1)
	x.spills[s] = spill{own, result}
	go func() { result <- own.flush(s, isOverdue) }()
}

// finishSpill waits for a section's spill, if it has one. It must be called before the section is read or flushed.
func (x *Index) finishSpill(s Section) {
	own := x.spills[s].index
	if own == nil {
		return
	}
	err := <-x.spills[s].result
	x.spills[s] = spill{}
	x.current.shards[s] = own.current.shards[s]
	maps.Copy(x.unsavedFiles, own.unsavedFiles)
	x.Fail(own.err)
	if err != nil {
		x.maySpill = false
		own.changes[s].queued = append(own.changes[s].queued, x.changes[s].queued...)
		x.changes[s] = own.changes[s]
	}
}
