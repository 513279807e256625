package fault_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/tandem/tandem/internal/fault"
)

func TestFrom(t *testing.T) {
	known := fault.New(fault.NotFound, "no %s: %w", "log", fs.ErrNotExist).WithHint("run td %s", "init")
	for want, err := range map[string]error{
		`{"code":"failed","message":"file does not exist","hint":""}`:                          fs.ErrNotExist,
		`{"code":"not_found","message":"no log: file does not exist","hint":"run td init"}`:    known,
		`{"code":"not_found","message":"x: no log: file does not exist","hint":"run td init"}`: fmt.Errorf("x: %w", known),
	} {
		shown := fault.From(err)
		got, _ := json.Marshal(shown)
		if string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if !errors.Is(shown, fs.ErrNotExist) {
			t.Errorf("%v has lost its cause", shown)
		}
	}
}

func TestIsGoesByTheOutermostCode(t *testing.T) {
	err := fault.New(fault.Conflict, "cannot land: %w", fault.New(fault.Git, "git failed"))
	if !fault.Is(err, fault.Conflict) || fault.Is(err, fault.Git) {
		t.Errorf("%v is not a conflict alone", err)
	}
	if fault.Is(nil, fault.Failed) {
		t.Error("no error is a failure")
	}
}
