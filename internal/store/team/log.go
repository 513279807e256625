package team

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/postgres"
)

// Log is the team's log as one transaction sees it: the replica, and then the lines that only the database has. Those
// stay in memory, so a transaction needs no lock on the replica, and can run where the replica cannot be written.
type Log struct {
	Team    *Team
	Replica log.Log
	// ReplicaEnd is how far the transaction has read the replica. Another process may have extended it since.
	ReplicaEnd log.Position
	News       []postgres.Line
	// Writer is nil for a transaction that only reads.
	Writer *Writer
}

var _ log.Log = (*Log)(nil)

// Since implements [log.Log].
func (l *Log) Since(from log.Position, apply func(log.Record) error) (end log.Position, err error) {
	end = from
	if from.Seq < l.ReplicaEnd.Seq {
		end, err = l.Replica.Since(from, apply)
		if err != nil {
			return end, err
		}
	}
	for _, line := range l.News {
		if line.Seq <= end.Seq {
			continue
		}
		if line.Seq > end.Seq+1 {
			return end, log.ErrConflict // an older log was put in the replica's place after the news was asked for
		}
		if err := log.ApplyLine(l.Team.Address(), line.Seq, line.Text, apply); err != nil {
			return end, err
		}
		end.Seq++
	}
	return end, nil
}

// Before implements [log.Log].
func (l *Log) Before(end log.Position) iter.Seq2[log.Record, error] {
	if end.Seq <= l.ReplicaEnd.Seq {
		return l.Replica.Before(end)
	}
	return func(yield func(log.Record, error) bool) {
		for _, line := range slices.Backward(l.News) {
			wanted := l.ReplicaEnd.Seq < line.Seq && line.Seq <= end.Seq
			if wanted && !yield(log.Parse(line.Text)) {
				return
			}
		}
		l.Replica.Before(l.ReplicaEnd)(yield)
	}
}

// Append implements [log.Log]. It writes to the database alone, and adds the lines to News.
func (l *Log) Append(after log.Position, records iter.Seq2[log.Record, error]) (log.Position, error) {
	if l.Writer == nil {
		return after, errors.New("cannot append to the team's log without a turn")
	}
	if after.Seq != l.Writer.turn.End.Seq {
		return after, log.ErrConflict
	}
	var lines []postgres.Line
	for record, err := range records {
		if err != nil {
			return after, err
		}
		text, err := record.Encode()
		if err != nil {
			return after, err
		}
		if err := l.Writer.Add(record, text); err != nil {
			return after, err
		}
		lines = append(lines, postgres.Line{Mark: MarkOf(record), Text: text})
	}
	if err := l.Writer.Commit(); err != nil {
		return after, err
	}
	l.News = slices.Concat(l.News, lines)
	after.Seq += int64(len(lines))
	return after, nil
}

// Watch implements [log.Log].
func (l *Log) Watch(ctx context.Context) (<-chan struct{}, error) { return l.Team.Watch(ctx), nil }

// MarkOf names a record's line.
func MarkOf(record log.Record) postgres.Mark {
	return postgres.Mark{Seq: record.Seq, ID: record.Identity()}
}
