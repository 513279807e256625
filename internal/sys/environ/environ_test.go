package environ_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/sys/environ"
)

func TestGet(t *testing.T) {
	env := environ.Env{"A=first", "AB=a=b", "A=last", "CLEARED=x", "CLEARED=", `=C:=C:\work`}
	for name, want := range map[string]string{"A": "last", "AB": "a=b", "CLEARED": "", "B": "", "": ""} {
		if got := env.Get(name); got != want {
			t.Errorf("Get(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestWithoutDropsEverySettingFromACopy(t *testing.T) {
	env := environ.Env{"A=1", "AB=2", "A=3", "C=4"}
	original := slices.Clone(env)
	if got := env.Without("A", "C"); !slices.Equal(got, environ.Env{"AB=2"}) {
		t.Errorf("got %q", got)
	}
	if !slices.Equal(env, original) {
		t.Errorf("the original became %q", env)
	}
}
