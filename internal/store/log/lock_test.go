package log_test

import (
	"context"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/storedir"
)

func TestLockKeepsOutASecondWriter(t *testing.T) {
	for name, meanwhile := range map[string]func(*testing.T, fileLog){
		"left alone": func(*testing.T, fileLog) {},
		"git clean removes the directory": func(t *testing.T, l fileLog) {
			if runtime.GOOS == "windows" {
				t.Skip("an open file cannot be removed")
			}
			must(t, os.RemoveAll(l.Dir))
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLog(t)
			unlock, err := l.Lock(t.Context())
			must(t, err)
			meanwhile(t, l)

			impatient, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			if _, err := l.Lock(impatient); !fault.Is(err, fault.Timeout) {
				t.Errorf("while the lock was held, taking it gave %v, want a timeout", err)
			}
			unlock()
			l.add("after the wait")
		})
	}
}

func TestLockMakesNoStore(t *testing.T) {
	home := &log.Home{Dirs: &storedir.Dirs{Dir: t.TempDir() + "/.todos"}}
	if _, err := home.Lock(t.Context()); !fault.Is(err, fault.NotInitialized) {
		t.Errorf("got %v, want not_initialized", err)
	}
	if _, err := os.Stat(home.Dir); err == nil {
		t.Error("the directory was made")
	}
}
