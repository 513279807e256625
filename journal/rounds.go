package journal

import "github.com/tandem/tandem/review"

// Point reads an entry as a point on a line of the submitted commit that its Git names. No other comment names one.
func (e *Entry) Point() (review.Point, bool) {
	if e.Type != Comment || e.Git.Commit == "" || !e.Stands() {
		return review.Point{}, false
	}
	return review.ParsePoint(e.Text)
}

// Rounds lists the times that an issue's work was sent back, oldest first. Each has the points that were made since
// the verdict before it, and any that were added before the work was submitted again.
func Rounds(timeline []Entry) []review.Round {
	var rounds []review.Round
	var points []review.Point
	inRework := false
	for _, entry := range timeline {
		point, isPoint := entry.Point()
		switch {
		case isPoint && inRework:
			last := &rounds[len(rounds)-1]
			last.Points = append(last.Points, point)
		case isPoint:
			points = append(points, point)
		case entry.Dismissed:
		case entry.Type == Submitted:
			inRework = false
		case entry.Type == Reviewed:
			inRework = entry.Verdict.Decision == review.Rejected
			if inRework {
				round := review.Round{Number: len(rounds) + 1, Commit: entry.Verdict.Commit, Reason: entry.Text, Points: points}
				rounds = append(rounds, round)
			}
			points = nil
		}
	}
	return rounds
}

// LastRound is the latest of the [Rounds], or the zero value if the work was never sent back.
func LastRound(timeline []Entry) review.Round {
	rounds := Rounds(timeline)
	if len(rounds) == 0 {
		return review.Round{}
	}
	return rounds[len(rounds)-1]
}
