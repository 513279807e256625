package index

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// fill gives every field under v a value of its own.
func fill(t *testing.T, v reflect.Value, next *int) {
	t.Helper()
	*next++
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(*next)*1e7-3e8, int64(*next)).UTC()))
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("値\r\n", *next))
	case v.Kind() == reflect.Int:
		v.SetInt(int64(*next) * 1000)
	case v.Kind() == reflect.Float64:
		v.SetFloat(1 / float64(*next))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), next)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(t, v.Index(0), next)
		fill(t, v.Index(1), next)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field, next)
		}
	default:
		t.Fatalf("no way to fill a %s", v.Type())
	}
}

func TestEntryRowKeepsEveryFieldButTheIDs(t *testing.T) {
	var full, got journal.Entry
	fill(t, reflect.ValueOf(&full).Elem(), new(0))
	full.ID, full.Issue = "", ""
	for _, want := range []journal.Entry{full, {}} {
		DecodeEntry(EncodeEntry(&want), &got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("decoded\n%+v\nfrom\n%+v", got, want)
		}
	}
}

func TestOutlineHasWhatDecidesAnIssuesTurn(t *testing.T) {
	var full, got todo.Issue
	fill(t, reflect.ValueOf(&full).Elem(), new(0))
	for _, i := range []todo.Issue{full, {Status: todo.Open}, full, {}} {
		want := todo.Issue{
			ID: i.ID, Parent: i.Parent, Type: i.Type, Status: i.Status, Priority: i.Priority, DependsOn: i.DependsOn,
			RedirectTo: i.RedirectTo, AutoOpened: i.AutoOpened, Landing: i.Landing, Workspace: i.Workspace,
			DeferUntil: i.DeferUntil, CreatedAt: i.CreatedAt, UpdatedAt: i.ActiveAt(),
		}
		DecodeOutline(string(i.ID), EncodeOutline(&i), &got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("decoded\n%+v\nwant\n%+v", got, want)
		}
	}
}

// A field that neither the row's list nor the issue's JSON has would be lost from every answer.
func TestRowKeepsEveryField(t *testing.T) {
	var full, got todo.Issue
	fill(t, reflect.ValueOf(&full).Elem(), new(0))
	// In this order, since scans decode each row over the one before.
	for _, want := range []todo.Issue{full, {}} {
		DecodeRow(EncodeRow(&want), &got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("decoded\n%+v\nfrom\n%+v", got, want)
		}
	}
}
