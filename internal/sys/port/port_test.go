package port_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/sys/port"
)

func TestASweepLeavesOnlyWhatIsHeld(t *testing.T) {
	dir := t.TempDir()
	held, err := port.Reserve(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Release()
	if err := os.WriteFile(filepath.Join(dir, "td-port-1.lock"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	port.Sweep(dir)
	left, err := os.ReadDir(dir)
	if err != nil || len(left) != 1 || left[0].Name() != fmt.Sprintf("td-port-%d.lock", held.Number) {
		t.Errorf("got %v, %v", left, err)
	}
}

// Among 400 ports that the system picks from about 28,000, two are nearly always the same.
func TestNoPortIsReservedTwice(t *testing.T) {
	dir := t.TempDir()
	held := map[int]*port.Reservation{}
	for range 400 {
		reservation, err := port.Reserve(dir)
		if err != nil {
			t.Fatal(err)
		}
		if held[reservation.Number] != nil {
			t.Fatalf("port %d was given out twice", reservation.Number)
		}
		held[reservation.Number] = reservation
	}
	for _, reservation := range held {
		reservation.Release()
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("%d files are left: %v", len(left), err)
	}
}
