//go:build unix

package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// gh speaks plain HTTP to this one host.
const (
	host   = "github.localhost"
	webURL = "http://" + host + "/acme/app"
)

// object is a JSON object of GitHub's API.
type object = map[string]any

// standIn is one repository on GitHub: $WORK/origin.git, and its pull requests.
type standIn struct {
	server *httptest.Server
	work   string
	env    []string

	mu       sync.Mutex
	requests []*request
	// failWith is the HTTP status of every answer of the API, or 0. With losesAnswer, only the next creation fails,
	// and only after it has worked.
	failWith    int
	losesAnswer bool
	// views counts how often a request was asked after since the last "show". serial numbers the remarks and the checks.
	views, serial int
	unexpected    []string
	// permissions has what each login may do to the repository, if that is not "write".
	permissions map[string]string
}

type request struct {
	Number                    int
	State, Title, Body        string
	Branch, Base, Head        string
	MergedAs                  string
	FromFork                  bool
	reviews, comments, onLine []object
	checks                    map[string][]object
}

func startStandIn(work string, env []string) *standIn {
	s := &standIn{work: work, env: slices.Clone(env), permissions: map[string]string{}}
	s.server = httptest.NewServer(s)
	return s
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if rest, isGit := strings.CutPrefix(r.URL.Path, "/acme/app.git"); isGit && r.Host == host {
		r.URL.Path = "/origin.git" + rest
		env := []string{"GIT_PROJECT_ROOT=" + s.work, "GIT_HTTP_EXPORT_ALL=1"}
		(&cgi.Handler{Path: "/bin/sh", Args: []string{"-c", "exec git http-backend"}, Env: env}).ServeHTTP(w, r)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var answer any
	err := errUnexpected
	switch {
	case r.Host != "api."+host:
	case s.failWith != 0:
		err = statusError(s.failWith)
	case r.URL.Path == "/scripted":
		answer, err = s.answerScripted(r)
	case r.URL.Path == "/graphql":
		answer, err = s.answerGraphQL(r)
	case strings.HasSuffix(r.URL.Path, "/permission"):
		answer, err = s.permission(r.URL.Path)
	case strings.HasPrefix(r.URL.Path, "/repos/acme/app/pulls/"):
		answer, err = s.answerREST(w.Header(), r)
	}
	w.Header().Set("Content-Type", "application/json")
	if errors.Is(err, errUnexpected) {
		s.unexpected = append(s.unexpected, fmt.Sprint(r.Method, " ", r.Host, r.URL.Path, ": ", err))
		err = statusError(http.StatusNotFound)
	}
	if status, ok := errors.AsType[statusError](err); ok {
		w.WriteHeader(int(status))
		answer = object{"message": http.StatusText(int(status))}
	} else if err != nil {
		answer = object{"errors": []object{{"type": "UNPROCESSABLE", "message": err.Error()}}}
	}
	_ = json.NewEncoder(w).Encode(answer) // a gh that was killed reads no answer
}

var errUnexpected = errors.New("unexpected")

type statusError int

func (e statusError) Error() string { return "HTTP " + strconv.Itoa(int(e)) }

// git runs a script in origin.git, and returns what it printed.
func (s *standIn) git(script string, args ...string) (string, error) {
	cmd := exec.Command("/bin/sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = filepath.Join(s.work, "origin.git"), s.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// find returns a request by its number or its id. One that is open follows its branch.
func (s *standIn) find(name any) *request {
	number, _ := strconv.Atoi(strings.TrimPrefix(fmt.Sprint(name), "PR_"))
	pr := s.requests[number-1]
	if pr.State == "OPEN" && !pr.FromFork {
		pr.Head, _ = s.git(`git update-ref "refs/pull/$1/head" "$2"; git rev-parse "$2"`, strconv.Itoa(number), pr.Branch)
	}
	return pr
}

// ofBranch lists a branch's requests, newest first.
func (s *standIn) ofBranch(branch any) (found []*request) {
	for _, pr := range slices.Backward(s.requests) {
		if pr.Branch == branch {
			found = append(found, s.find(pr.Number))
		}
	}
	return found
}

func (s *standIn) create(branch, base, title, body string) (*request, error) {
	if slices.ContainsFunc(s.ofBranch(branch), func(pr *request) bool { return pr.State == "OPEN" && !pr.FromFork }) {
		return nil, errors.New("a pull request already exists for " + branch)
	}
	if _, err := s.git(`git rev-parse --verify "refs/heads/$1"`, branch); err != nil {
		return nil, errors.New("head ref must be a branch")
	}
	pr := s.add(&request{Branch: branch, Base: base, Title: title, Body: body})
	if s.losesAnswer {
		s.losesAnswer = false
		return nil, statusError(http.StatusBadGateway)
	}
	return pr, nil
}

func (s *standIn) add(pr *request) *request {
	pr.Number, pr.State, pr.checks = len(s.requests)+1, "OPEN", map[string][]object{}
	s.requests = append(s.requests, pr)
	return s.find(pr.Number)
}

// reopen fails, as on GitHub, if the branch was deleted or rewritten since the request was closed.
func (s *standIn) reopen(pr *request) error {
	if _, err := s.git(`git merge-base --is-ancestor "$1" "refs/heads/$2"`, pr.Head, pr.Branch); err != nil {
		return errors.New("could not open the pull request")
	}
	pr.State = "OPEN"
	return nil
}

// permission answers for the login in a path. A permission that is a number is the HTTP status of a failure.
func (s *standIn) permission(endpoint string) (any, error) {
	permission := cmp.Or(s.permissions[path.Base(path.Dir(endpoint))], "write")
	if status, err := strconv.Atoi(permission); err == nil {
		return nil, statusError(status)
	}
	return object{"permission": permission}, nil
}

// mergeScript takes the method, the branch and the base, and prints the base's new tip. It deletes the branch.
const mergeScript = `
	rm -rf ../merging; git clone -q -b "$3" . ../merging; cd ../merging
	export GIT_COMMITTER_NAME=Forge
	case $1 in
	merge) git merge -q --no-ff -m Merged "origin/$2" ;;
	squash) git merge -q --squash "origin/$2"; git commit -qm Squashed ;;
	rebase) git cherry-pick "HEAD..origin/$2" ;;
	esac >/dev/null 2>&1
	git push -q origin "HEAD:$3" ":$2"
	git rev-parse HEAD`

// act is the script's command "forge". The end-to-end tests' README.md lists its forms.
func (s *standIn) act(out io.Writer, args []string) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch args[0] {
	case "show":
		for _, pr := range s.requests {
			s.find(pr.Number)
		}
		err = json.NewEncoder(out).Encode(object{"requests": append([]*request{}, s.requests...), "views": s.views})
		s.views = 0
	case "fail":
		s.failWith, err = strconv.Atoi(args[1])
	case "permit":
		s.permissions[args[1]] = args[2]
	case "lose-answer":
		s.losesAnswer = true
	case "open", "open-from-fork":
		s.add(&request{Branch: args[1], Base: "main", FromFork: args[0] == "open-from-fork"})
	default:
		err = s.actOn(s.find(args[1]), args[0], args[2:])
	}
	return err
}

func (s *standIn) actOn(pr *request, action string, args []string) (err error) {
	s.serial++
	id, at := fmt.Sprint("ID_", s.serial), time.Unix(int64(s.serial), 0).UTC()
	switch action {
	case "merge":
		pr.State = "MERGED"
		pr.MergedAs, err = s.git(mergeScript, args[0], pr.Branch, pr.Base)
	case "close":
		pr.State = "CLOSED"
	case "retarget":
		pr.Base = args[0]
	case "edit":
		pr.Body = args[0]
	case "review":
		pr.reviews = append(pr.reviews, object{
			"id": id, "author": object{"login": args[0]}, "authorAssociation": args[1], "state": args[2], "body": args[3],
			"submittedAt": at, "commit": object{"oid": pr.Head},
		})
	case "comment":
		pr.comments = append(pr.comments, object{
			"id": id, "author": object{"login": args[0]}, "authorAssociation": args[1], "body": args[2], "createdAt": at,
		})
	case "line":
		path, line, _ := strings.Cut(args[2], ":")
		pr.onLine = append(pr.onLine, object{
			"id": s.serial, "user": object{"login": args[0]}, "author_association": args[1], "body": args[3],
			"path": path, "line": json.Number(line), "created_at": at,
		})
	case "check":
		pr.checks[pr.Head] = append(pr.checks[pr.Head], object{
			"__typename": "CheckRun", "name": args[0], "status": "COMPLETED", "conclusion": args[1], "startedAt": at,
			"detailsUrl": fmt.Sprint(webURL, "/runs/", s.serial),
		})
	default:
		err = fmt.Errorf("the forge cannot %s", action)
	}
	return err
}

// fields has what both GraphQL and gh's own JSON call a request's plain fields.
func (pr *request) fields() object {
	fields := object{
		"id": fmt.Sprint("PR_", pr.Number), "number": pr.Number, "url": fmt.Sprint(webURL, "/pull/", pr.Number),
		"state": pr.State, "title": pr.Title, "body": pr.Body, "baseRefName": pr.Base, "headRefName": pr.Branch,
		"headRefOid": pr.Head, "isCrossRepository": pr.FromFork, "mergeCommit": nil,
		"headRepositoryOwner": object{"login": "acme"},
	}
	if pr.FromFork {
		fields["headRepositoryOwner"] = object{"login": "eve"}
	}
	if pr.MergedAs != "" {
		fields["mergeCommit"] = object{"oid": pr.MergedAs}
	}
	return fields
}
