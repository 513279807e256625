package mcp

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// inOrder hands the server one request at a time. Left to itself the SDK runs
// them all at once, so steps sent together would join a checklist in any order,
// and it drops the unanswered ones when the input ends.
type inOrder struct{ sdk.Transport }

func (t inOrder) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	return &orderedConn{Connection: conn, busy: make(chan struct{}, 1), closed: make(chan struct{})}, err
}

type orderedConn struct {
	sdk.Connection
	// busy is full from a request until its answer.
	busy      chan struct{}
	closed    chan struct{}
	closeOnce sync.Once
}

func (c *orderedConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	request, _ := message.(*jsonrpc.Request)
	// A subscription is answered only when it is over.
	if err != nil || request != nil && request.IsCall() && request.Method != "subscriptions/listen" {
		select {
		case c.busy <- struct{}{}:
		case <-c.closed:
		}
	}
	return message, err
}

func (c *orderedConn) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if _, answer := message.(*jsonrpc.Response); answer {
		select {
		case <-c.busy:
		default:
		}
	}
	return err
}

func (c *orderedConn) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return c.Connection.Close()
}
