package cli

import "testing"

func TestCommandsAreListedByTheirNames(t *testing.T) {
	for _, s := range (&app{}).sections() {
		for _, l := range s.commands {
			if name := l.build().Name(); name != l.name {
				t.Errorf("%s is listed as %s", name, l.name)
			}
		}
	}
}
