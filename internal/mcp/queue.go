package mcp

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The methods that the queue treats specially.
const (
	methodCallTool  = "tools/call"
	methodPing      = "ping"
	methodCancelled = "notifications/cancelled"
	methodListen    = "subscriptions/listen"
)

// maxWaiting bounds the memory that a client can fill. With that many bytes of requests waiting, input is left unread.
const maxWaiting = 16 << 20

// queue is the connection that the SDK serves. It hands over one call at a time, in the order sent. Left to
// itself the SDK runs all calls at once, so steps sent together would join a checklist in any order, and it
// drops the unanswered ones when the input ends.
//
// A tool can wait for minutes on the store's lock. The queue goes on reading meanwhile, so that it can answer
// pings and withdraw the calls that the client cancels.
type queue struct {
	client *stdio

	mu sync.Mutex
	// changed is signalled whenever a field below changes.
	changed *sync.Cond
	// waiting holds the client's requests that the SDK has not been given, and waitingBytes is their size.
	waiting      []*jsonrpc.Request
	waitingBytes int
	// urgent holds the messages that go to the SDK even while a call runs.
	urgent  []jsonrpc.Message
	running *runningCall
	// inputErr is why the input ended.
	inputErr error
	closed   bool
}

// runningCall is the call that the SDK has been given and has yet to answer.
type runningCall struct {
	*jsonrpc.Request
	cancelled bool
	// stop ends the context of the call's handler. It is nil until the handler begins.
	stop context.CancelFunc
}

func newQueue(client *stdio) *queue {
	q := &queue{client: client}
	q.changed = sync.NewCond(&q.mu)
	return q
}

// Connect makes the queue an [sdk.Transport].
func (q *queue) Connect(context.Context) (sdk.Connection, error) {
	go q.readInput()
	return q, nil
}

func (q *queue) readInput() {
	for {
		messages, err := q.client.read()

		q.mu.Lock()
		for i := 0; i < len(messages) && err == nil; i++ {
			err = q.receive(messages[i])
		}
		q.inputErr = err
		q.changed.Broadcast()
		for q.waitingBytes > maxWaiting && !q.closed {
			q.changed.Wait()
		}
		over := err != nil || q.closed
		q.mu.Unlock()

		if over {
			return
		}
	}
}

func (q *queue) receive(message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case !isRequest:
		// It answers a question of the running call's, such as what the client's roots are.
		q.urgent = append(q.urgent, message)
		return nil
	case request.Method == methodCancelled && !request.IsCall():
		return q.cancel(request)
	case isPing(request) && q.toolIsRunning():
		return q.answerPing(request)
	default:
		q.waiting = append(q.waiting, request)
		q.waitingBytes += sizeOf(request)
		return nil
	}
}

// cancel stops the call that a notification names, or withdraws it if it has not begun.
func (q *queue) cancel(notification *jsonrpc.Request) error {
	id := cancelledID(notification)
	if !id.IsValid() {
		return nil
	}
	if q.running != nil && q.running.ID == id {
		q.running.cancelled = true
		if q.running.stop != nil {
			q.running.stop()
		}
		return nil
	}
	if at := slices.IndexFunc(q.waiting, func(r *jsonrpc.Request) bool { return r.ID == id }); at >= 0 {
		q.take(at)
		return q.client.forget(id)
	}
	// It names a subscription, which is the SDK's to end, or a call that is already answered.
	q.urgent = append(q.urgent, notification)
	return nil
}

// cancelledID returns an invalid id for a malformed notification, which the protocol says to ignore.
func cancelledID(notification *jsonrpc.Request) jsonrpc.ID {
	var params sdk.CancelledParams
	if err := json.Unmarshal(notification.Params, &params); err != nil {
		return jsonrpc.ID{}
	}
	id, _ := jsonrpc.MakeID(params.RequestID)
	return id
}

// cancellable is middleware that lets the queue end the running call's context. The SDK could do that, but
// only from another goroutine, by which time the call might have got the lock and written.
func (q *queue) cancellable(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method != methodCallTool {
			return next(ctx, method, request)
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()

		q.mu.Lock()
		wanted := q.running != nil && !q.running.cancelled
		if wanted {
			q.running.stop = stop
		}
		q.mu.Unlock()

		if !wanted {
			return nil, context.Canceled
		}
		return next(ctx, method, request)
	}
}

// Read gives the SDK its next message. It reports the end of the input only when every call is answered.
func (q *queue) Read(context.Context) (jsonrpc.Message, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		switch {
		case q.closed:
			return nil, io.EOF
		case len(q.urgent) > 0:
			message := q.urgent[0]
			q.urgent = q.urgent[1:]
			return message, nil
		case q.running == nil && len(q.waiting) > 0:
			return q.beginNext()
		case q.running == nil && q.inputErr != nil:
			return nil, q.inputErr
		}
		q.changed.Wait()
	}
}

func (q *queue) beginNext() (jsonrpc.Message, error) {
	request := q.take(0)
	// A subscription is answered only when it is over, so nothing may wait for it.
	if request.IsCall() && request.Method != methodListen {
		q.running = &runningCall{Request: request}
	}
	for q.toolIsRunning() {
		at := slices.IndexFunc(q.waiting, isPing)
		if at < 0 {
			break
		}
		if err := q.answerPing(q.take(at)); err != nil {
			return nil, err
		}
	}
	return request, nil
}

// Write sends the SDK's message. The protocol wants no answer to a cancelled call, so that one is dropped.
func (q *queue) Write(_ context.Context, message jsonrpc.Message) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	response, isResponse := message.(*jsonrpc.Response)
	endsRunningCall := isResponse && q.running != nil && q.running.ID == response.ID
	if !endsRunningCall {
		return q.client.write(message)
	}
	cancelled := q.running.cancelled
	q.running = nil
	q.changed.Broadcast()
	if cancelled {
		return q.client.forget(response.ID)
	}
	return q.client.write(message)
}

// Close leaves the streams to their owner.
func (q *queue) Close() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
	return nil
}

// SessionID is empty, since only HTTP has such ids.
func (*queue) SessionID() string { return "" }

// take removes a request from those waiting.
func (q *queue) take(at int) *jsonrpc.Request {
	request := q.waiting[at]
	q.waiting = slices.Delete(q.waiting, at, at+1)
	q.waitingBytes -= sizeOf(request)
	q.changed.Broadcast()
	return request
}

func (q *queue) toolIsRunning() bool { return q.running != nil && q.running.Method == methodCallTool }

func (q *queue) answerPing(ping *jsonrpc.Request) error {
	return q.client.write(&jsonrpc.Response{ID: ping.ID, Result: json.RawMessage("{}")})
}

func isPing(request *jsonrpc.Request) bool { return request.Method == methodPing && request.IsCall() }

// sizeOf is roughly the memory that a request takes.
func sizeOf(request *jsonrpc.Request) int {
	const overhead = 1 << 10
	return len(request.Method) + len(request.Params) + overhead
}
