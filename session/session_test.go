package session

import "testing"

func TestOnlyTheLatestNoticesAreKept(t *testing.T) {
	var s Session
	for range noticesKept + 5 {
		s.Tell("news")
	}
	if len(s.Notices) != noticesKept || s.Notices[0].Number != 6 {
		t.Errorf("got %v, want %d notices that start at number 6", s.Notices, noticesKept)
	}
}
