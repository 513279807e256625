//go:build unix

package forge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
)

// The scripted gh is this test program under another name. It hands its arguments to the stand-in, which says what
// the real gh would print.

func scriptedGH(args []string, stdout, stderr io.Writer) (status int) {
	printed, err := askStandIn(args)
	if err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	fmt.Fprintln(stdout, printed)
	return 0
}

func askStandIn(args []string) (string, error) {
	if os.Getenv("HTTP_PROXY") == "" {
		return "", errUnexpected
	}
	question, _ := json.Marshal(args) // strings always encode
	response, err := http.Post("http://api."+host+"/scripted", "application/json", bytes.NewReader(question))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", statusError(response.StatusCode)
	}
	var answer struct {
		Printed string
		Errors  []struct{ Message string }
	}
	err = json.NewDecoder(response.Body).Decode(&answer)
	if len(answer.Errors) > 0 {
		err = fmt.Errorf("GraphQL: %s", answer.Errors[0].Message)
	}
	return answer.Printed, err
}

type commandLine []string

func (args commandLine) flag(name string) string { return args[slices.Index(args, name)+1] }

// export has the fields that --json names.
func (args commandLine) export(pr *request) object {
	fields := pr.fields()
	fields["reviews"], fields["comments"], fields["statusCheckRollup"] = pr.reviews, pr.comments, pr.checks[pr.Head]
	named := strings.Split(args.flag("--json"), ",")
	maps.DeleteFunc(fields, func(name string, _ any) bool { return !slices.Contains(named, name) })
	return fields
}

func (s *standIn) answerScripted(r *http.Request) (any, error) {
	var args commandLine
	if err := json.NewDecoder(r.Body).Decode(&args); err != nil {
		return nil, err
	}
	result, err := s.runScripted(args)
	if text, isText := result.(string); isText || err != nil {
		return object{"printed": text}, err
	}
	printed, err := json.Marshal(result)
	return object{"printed": string(printed)}, err
}

func (s *standIn) runScripted(args commandLine) (any, error) {
	if args[0] == "api" && strings.HasSuffix(args[1], "/permission") {
		return s.permission(args[1])
	}
	if args[0] == "api" {
		return append([]object{}, s.find(strings.Split(args[1], "/")[4]).onLine...), nil
	}
	body, _ := os.ReadFile(args.flag("--body-file")) // most commands have none
	switch args[1] {
	case "list":
		found := []object{}
		for _, pr := range s.ofBranch(args.flag("--head")) {
			found = append(found, args.export(pr))
		}
		return found, nil
	case "view":
		s.views++
		return args.export(s.find(args[2])), nil
	case "create":
		pr, err := s.create(args.flag("--head"), args.flag("--base"), args.flag("--title"), string(body))
		if err != nil {
			return nil, err
		}
		return pr.fields()["url"], nil
	case "edit":
		s.find(args[2]).Body = string(body)
		return "", nil
	case "reopen":
		return "", s.reopen(s.find(args[2]))
	default:
		return nil, fmt.Errorf("%w: gh %s", errUnexpected, args)
	}
}
