package mcp_test

import (
	"encoding/json"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestMain(m *testing.M) { tdtest.Main(m) }

type args map[string]any

// client is the SDK's client, talking to the td mcp that somebody started.
type client struct {
	*sdk.ClientSession
	t *testing.T
}

func connect(t *testing.T, somebody tdtest.Shell, flags ...string) client {
	t.Helper()
	return connectAs(t, newClient("test"), nil, somebody, flags...)
}

func newClient(name string) *sdk.Client { return sdk.NewClient(&sdk.Implementation{Name: name}, nil) }

func connectAs(t *testing.T, as *sdk.Client, opts *sdk.ClientSessionOptions, somebody tdtest.Shell, flags ...string) client {
	t.Helper()
	transport := &sdk.CommandTransport{Command: somebody.Command("td", append([]string{"mcp"}, flags...)...)}
	session, err := as.Connect(t.Context(), transport, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return client{session, t}
}

// try calls a tool, and checks that its two forms of answer agree.
func (c client) try(tool string, in args) gjson.Result {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: in})
	if err != nil {
		c.t.Errorf("%s: %v", tool, err)
		return gjson.Result{}
	}
	answer := gjson.Parse(result.Content[0].(*sdk.TextContent).Text)
	fromText, _ := json.Marshal(answer.Value())
	structured, _ := json.Marshal(result.StructuredContent)
	if string(fromText) != string(structured) || result.IsError != answer.Get("error").Exists() {
		c.t.Errorf("%s: text %s, structured content %s, isError %v", tool, fromText, structured, result.IsError)
	}
	return answer
}

// call calls a tool that must succeed. want are pairs of a path and its value.
func (c client) call(tool string, in args, want ...string) gjson.Result {
	c.t.Helper()
	answer := c.try(tool, in)
	if answer.Get("error").Exists() {
		c.t.Fatalf("%s: %s", tool, answer)
	}
	for i := 0; i < len(want); i += 2 {
		if got := answer.Get(want[i]); got.String() != want[i+1] && got.Raw != want[i+1] {
			c.t.Errorf("%s: %s is not %s in %s", tool, want[i], want[i+1], answer)
		}
	}
	return answer
}

func (c client) refused(code, tool string, in args) {
	c.t.Helper()
	if answer := c.try(tool, in); answer.Get("error.code").String() != code {
		c.t.Errorf("%s gave %s, want the code %s", tool, answer, code)
	}
}
