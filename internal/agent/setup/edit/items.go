package edit

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// items treats an object's members and a list's elements alike. Any other value has none.
type items struct {
	object *hujson.Object
	list   *hujson.Array
}

func itemsOf(value *hujson.Value) items {
	object, _ := value.Value.(*hujson.Object)
	list, _ := value.Value.(*hujson.Array)
	return items{object, list}
}

func (s items) len() int {
	switch {
	case s.object != nil:
		return len(s.object.Members)
	case s.list != nil:
		return len(s.list.Elements)
	}
	return 0
}

func (s items) key(i int) string {
	if s.object == nil {
		return ""
	}
	name, _ := s.object.Members[i].Name.Value.(hujson.Literal)
	return name.String()
}

func (s items) value(i int) *hujson.Value {
	if s.object != nil {
		return &s.object.Members[i].Value
	}
	return &s.list.Elements[i]
}

// lead is the white space and comments before an item or, past the last, before the closing bracket.
func (s items) lead(i int) *hujson.Extra {
	switch {
	case i == s.len():
		return s.tail()
	case s.object != nil:
		return &s.object.Members[i].Name.BeforeExtra
	}
	return &s.list.Elements[i].BeforeExtra
}

func (s items) tail() *hujson.Extra {
	if s.object != nil {
		return &s.object.AfterExtra
	}
	return &s.list.AfterExtra
}

// blank reports whether there is neither an item nor a comment.
func (s items) blank() bool {
	return s.len() == 0 && len(bytes.TrimSpace(*s.tail())) == 0
}

// trailingComma reads hujson's way of recording one: the last value has an AfterExtra.
func (s items) trailingComma() bool {
	return s.len() > 0 && s.value(s.len()-1).AfterExtra != nil
}

func (s items) append(lead hujson.Extra, key string, value hujson.Value) {
	if s.trailingComma() {
		value.AfterExtra = hujson.Extra{}
	}
	if s.object != nil {
		name := hujson.Value{Value: hujson.String(key)}
		s.object.Members = append(s.object.Members, hujson.ObjectMember{Name: name, Value: value})
	} else {
		s.list.Elements = append(s.list.Elements, value)
	}
	*s.lead(s.len() - 1) = lead
}

// delete removes an item and keeps the comments above it.
func (s items) delete(i int) {
	hadTrailingComma := s.trailingComma()
	lead := *s.lead(i)
	if s.object != nil {
		s.object.Members = slices.Delete(s.object.Members, i, i+1)
	} else {
		s.list.Elements = slices.Delete(s.list.Elements, i, i+1)
	}
	s.keepComments(lead, i)

	wasLast := i == s.len()
	if !wasLast || s.len() == 0 {
		return
	}
	// The new last item gets a trailing comma if the old one had one. To hujson, any AfterExtra but nil means that.
	last := s.value(i - 1)
	if hadTrailingComma {
		last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
		return
	}
	*s.tail() = slices.Concat(last.AfterExtra, *s.tail())
	last.AfterExtra = nil
}

// keepComments moves the comments in a deleted item's lead to whatever is now at its index.
func (s items) keepComments(lead hujson.Extra, i int) {
	next := s.lead(i)
	comments, _, hadOwnLine := splitLastLine(lead)
	_, _, nextHasOwnLine := splitLastLine(*next)
	if hadOwnLine && nextHasOwnLine {
		*next = append(hujson.Extra(comments), *next...)
	} else if len(bytes.TrimSpace(lead)) > 0 {
		*next = slices.Concat(lead, *next)
	}
}
