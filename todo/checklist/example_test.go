package checklist_test

import (
	"fmt"
	"log"

	"github.com/tandem/tandem/todo/checklist"
)

func Example() {
	var lists checklist.Lists
	for _, step := range []string{"Reproduce the bug", "Write the fix"} {
		if _, err := lists.Add("builder", step); err != nil {
			log.Fatal(err)
		}
	}

	next, err := lists.Complete("builder", 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("next:", next.ID, next.Content)
	fmt.Println("the tester has", len(lists.Items("tester")), "items")
	// Output:
	// next: 2 Write the fix
	// the tester has 0 items
}
