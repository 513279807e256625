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

// readInput runs in its own goroutine, and fills the queue until the input ends or the queue is closed.
func (q *queue) readInput() {
	for {
		messages, err := q.client.read()

		q.mu.Lock()
		if err == nil {
			err = q.receiveAll(messages)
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

func (q *queue) receiveAll(messages []jsonrpc.Message) error {
	for _, message := range messages {
		if err := q.receive(message); err != nil {
			return err
		}
	}
	return nil
}

// receive deals with a message at once if it cannot wait for the running call, and otherwise queues it.
func (q *queue) receive(message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case !isRequest:
		// The running call is waiting for this answer, having asked the client for its roots.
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
	at := slices.IndexFunc(q.waiting, func(r *jsonrpc.Request) bool { return r.ID == id })
	if at >= 0 {
		q.removeWaiting(at)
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
		stillWanted := q.running != nil && !q.running.cancelled
		if stillWanted {
			q.running.stop = stop
		}
		q.mu.Unlock()

		if !stillWanted {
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

// beginNext takes the oldest waiting request, and makes it the running call if it needs an answer.
func (q *queue) beginNext() (jsonrpc.Message, error) {
	request := q.removeWaiting(0)
	// A subscription is answered only when it is over, so later calls must not wait for it.
	if request.IsCall() && request.Method != methodListen {
		q.running = &runningCall{Request: request}
	}
	// The pings that were queued behind this call must not wait for it either.
	for q.toolIsRunning() {
		at := slices.IndexFunc(q.waiting, isPing)
		if at < 0 {
			break
		}
		ping := q.removeWaiting(at)
		if err := q.answerPing(ping); err != nil {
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

// Close stops the queue. It does not close the streams, which belong to the caller of [Serve].
func (q *queue) Close() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
	return nil
}

// SessionID is empty, since only HTTP has such ids.
func (*queue) SessionID() string { return "" }

// removeWaiting removes a request from those waiting, and returns it.
func (q *queue) removeWaiting(at int) *jsonrpc.Request {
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
