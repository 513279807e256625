package lists

import (
	"iter"
	"sync"
)

// Ahead yields what a sequence does, but runs it on another goroutine, so that making the items and using them overlap.
// Items cross over in batches of a size, and must not be changed by the sequence once yielded. When a loop over the
// result ends, so has the sequence.
func Ahead[K, V any](size int, items iter.Seq2[K, V]) iter.Seq2[K, V] {
	type pair struct {
		key   K
		value V
	}
	return func(yield func(K, V) bool) {
		// The batches in the channel let the sequence carry on while the loop is slow for a moment.
		batches, unwanted := make(chan []pair, 4), make(chan struct{})
		send := func(batch []pair) bool {
			select {
			case batches <- batch:
				return true
			case <-unwanted:
				return false
			}
		}
		var maker sync.WaitGroup
		defer maker.Wait()
		defer close(unwanted)
		maker.Go(func() {
			defer close(batches)
			var batch []pair
			for key, value := range items {
				batch = append(batch, pair{key, value})
				if len(batch) < size {
					continue
				}
				if !send(batch) {
					return
				}
				batch = make([]pair, 0, size)
			}
			send(batch)
		})
		for batch := range batches {
			for _, item := range batch {
				if !yield(item.key, item.value) {
					return
				}
			}
		}
	}
}
