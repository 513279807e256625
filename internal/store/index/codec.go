package index

import (
	"encoding/binary"
	"math"
	"slices"
	"time"
)

// rowCodec is handed a pointer to each field of a value in turn, and either encodes the field or decodes into it. So
// one list of fields serves both ways.
//
// Encoding clears each field, which shows what the list has left out, so it must be given a copy of the value.
// Decoding trusts the row, which has passed a checksum. The strings that it makes share the row's memory.
type rowCodec struct {
	decoding bool
	in       string
	at       int // how much of in has been decoded
	out      []byte
}

func (r *rowCodec) put(n uint64) { r.out = binary.AppendUvarint(r.out, n) }

func (r *rowCodec) putString(s string) {
	r.put(uint64(len(s)))
	r.out = append(r.out, s...)
}

func (r *rowCodec) next() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.in[r.at]
		r.at++
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
}

func (r *rowCodec) nextString() string {
	length := int(r.next())
	r.at += length
	return r.in[r.at-length : r.at]
}

func stringFields[S ~string](r *rowCodec, fields ...*S) {
	for _, s := range fields {
		if r.decoding {
			*s = S(r.nextString())
			continue
		}
		r.putString(string(*s))
		*s = ""
	}
}

func numberFields[N int | uint32](r *rowCodec, fields ...*N) {
	for _, n := range fields {
		if r.decoding {
			*n = N(r.next())
			continue
		}
		r.put(uint64(*n))
		*n = 0
	}
}

func stringLists[S ~string](r *rowCodec, lists ...*[]S) {
	for _, list := range lists {
		switch {
		case !r.decoding:
			r.put(uint64(len(*list)))
			for _, item := range *list {
				r.putString(string(item))
			}
			*list = nil
		default:
			*list = nil
			for range r.next() {
				*list = append(*list, S(r.nextString()))
			}
			*list = slices.Clip(*list) // so that two copies of the value cannot append over each other
		}
	}
}

// listField encodes or decodes a list's length, and hands item each of its items.
func listField[T any](r *rowCodec, list *[]T, item func(*T)) {
	var items []T
	if !r.decoding {
		items, *list = slices.Clone(*list), nil // the copy of the value still shares its lists with the original
		r.put(uint64(len(items)))
	} else if length := r.next(); length > 0 {
		items = make([]T, length)
	}
	for n := range items {
		item(&items[n])
	}
	if r.decoding {
		*list = items
	}
}

// flags takes up to 64 fields, and keeps them as the bits of one number.
func (r *rowCodec) flags(fields ...*bool) {
	var bits uint64
	if r.decoding {
		bits = r.next()
	}
	for n, flag := range fields {
		if !r.decoding && *flag {
			bits |= 1 << n
		}
		*flag = r.decoding && bits&(1<<n) != 0
	}
	if !r.decoding {
		r.put(bits)
	}
}

func (r *rowCodec) float(field *float64) {
	if r.decoding {
		*field = math.Float64frombits(r.next())
		return
	}
	r.put(math.Float64bits(*field))
	*field = 0
}

// times keeps nanoseconds and then seconds. The nanoseconds count from 1, which leaves 0 for no time at all.
func (r *rowCodec) times(fields ...*time.Time) {
	for _, t := range fields {
		if r.decoding {
			*t = r.nextTime()
			continue
		}
		if t.IsZero() {
			r.put(0)
		} else {
			r.put(uint64(t.Nanosecond()) + 1)
			r.put(uint64(t.Unix()))
		}
		*t = time.Time{}
	}
}

func (r *rowCodec) nextTime() time.Time {
	nanos := r.next()
	if nanos == 0 {
		return time.Time{}
	}
	return time.Unix(int64(r.next()), int64(nanos-1)).UTC()
}
