package log

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

// A line reads back as it was written, and not once a byte of it has changed.
func FuzzRecord(f *testing.F) {
	f.Add(`a "title" ,"crc":"00000000"}`+"\n\u2028<", uint(40), byte(1))
	f.Fuzz(func(t *testing.T, title string, at uint, mask byte) {
		set, err := Marshal(map[string]string{"title": title})
		if err != nil {
			t.Fatal(err)
		}
		line, err := Record{Version: FormatVersion, Seq: 1, Changes: []Change{{Table: "issue", Set: set}}}.Encode()
		if err != nil || bytes.Count(line, []byte("\n")) != 1 || !json.Valid(line) {
			t.Fatalf("%q is not one line of JSON: %v", line, err)
		}
		record := Record{Changes: []Change{{Table: "link", Key: title, Set: set, Was: set}, {Key: "gone", Was: set}}}
		quick, _ := record.Encode()
		var plain Record
		read, err := Parse(quick)
		if err != nil || json.Unmarshal(quick, &plain) != nil || !reflect.DeepEqual(read, plain) {
			t.Fatalf("%s read back as %+v, %v, and encoding/json has %+v", quick, read, err, plain)
		}
		if want := string([]rune(title)); read.Changes[0].Key != want {
			t.Fatalf("the key %q read back as %q", want, read.Changes[0].Key)
		}
		line = trimLine(line)
		if read, err := Parse(line); err != nil || !bytes.Equal(read.Changes[0].Set, set) {
			t.Fatalf("%s read back as %v, %v", line, read, err)
		}
		line[at%uint(len(line))] ^= max(mask, 1)
		if _, err := Parse(line); err == nil {
			t.Fatalf("%q was accepted", line)
		}
	})
}
