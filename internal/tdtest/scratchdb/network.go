//go:build unix

package scratchdb

import (
	"bytes"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Weather is how a Network behaves.
type Weather string

// The kinds of weather.
const (
	Clear Weather = "clear"
	// Down cuts every connection as soon as it is used.
	Down Weather = "down"
	// Silent lets nothing through, and tells neither side.
	Silent Weather = "silent"
	// LoseCommit cuts the connection that carries the next commit, before the server has it. Then it is Clear.
	LoseCommit Weather = "lose-commit"
	// LoseReply delivers the next commit, and cuts its connection when the server answers. Then it is Clear.
	LoseReply Weather = "lose-reply"
	// LoseCommitThenDown and LoseReplyThenDown are the same, but then it is Down.
	LoseCommitThenDown Weather = "lose-commit-then-down"
	LoseReplyThenDown  Weather = "lose-reply-then-down"
)

// Network is a proxy that stands for the way between some clones and a server.
type Network struct {
	Port int

	target   string
	listener net.Listener
	// delay is added to each round trip.
	delay time.Duration
	// roundTrips counts the clients' messages that ask something, which leaves out those of logging in.
	roundTrips atomic.Int64

	mu      sync.Mutex
	weather Weather
	// onAnswer is called at the next answer to a statement that has the words in awaited.
	awaited  []byte
	onAnswer func()
}

// NewNetwork starts a proxy for a port on this machine.
func NewNetwork(port int, delay time.Duration) (*Network, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n := &Network{
		Port:     listener.Addr().(*net.TCPAddr).Port,
		target:   fmt.Sprint("127.0.0.1:", port),
		listener: listener,
		delay:    delay,
		weather:  Clear,
	}
	go n.accept()
	return n, nil
}

// Close stops taking connections.
func (n *Network) Close() { _ = n.listener.Close() }

// Set changes the weather.
func (n *Network) Set(weather Weather) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.weather = weather
}

// OnNextAnswer calls do when the server next answers a statement that has some words, just before the client hears.
func (n *Network) OnNextAnswer(words string, do func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.awaited, n.onAnswer = []byte(words), do
}

// TakeRoundTrips returns how many round trips clients have made, after logging in, since it was last called.
func (n *Network) TakeRoundTrips() int { return int(n.roundTrips.Swap(0)) }

func (n *Network) accept() {
	for {
		client, err := n.listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", n.target)
		if err != nil {
			_ = client.Close()
			continue
		}
		link := &link{network: n}
		go pump(client, server, link.request)
		go pump(server, client, link.reply)
	}
}

// fate is what becomes of some bytes on their way.
type fate int

const (
	delivered fate = iota
	swallowed
	cut
)

// pump copies one direction of a connection, and closes both ends when that is over.
func pump(from, to net.Conn, judge func([]byte) fate) {
	defer from.Close()
	defer to.Close()
	buffer := make([]byte, 1<<20)
	for {
		length, err := from.Read(buffer)
		if err != nil {
			return
		}
		switch judge(buffer[:length]) {
		case cut:
			return
		case delivered:
			if _, err := to.Write(buffer[:length]); err != nil {
				return
			}
		}
	}
}

// link is one connection through a Network. Its fields are guarded by the network's mutex.
type link struct {
	network *Network
	// isAwaited and losesReply say what to do about the server's next answer.
	isAwaited, losesReply bool
	// tail is the end of what the client last sent, since a long batch may be split in the middle of a word.
	tail []byte
}

const commitStatement = "COMMIT\x00"

// syncMessage ends each batch of statements in PostgreSQL's protocol.
const syncMessage = "S\x00\x00\x00\x04"

func (l *link) request(data []byte) fate {
	n := l.network
	time.Sleep(n.delay)
	// A writer pings the server only when the machine is slow.
	isPing := bytes.Contains(data, []byte("SELECT\x00"))
	if bytes.HasSuffix(data, []byte(syncMessage)) && !isPing {
		n.roundTrips.Add(1)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	l.isAwaited = n.onAnswer != nil && bytes.Contains(data, n.awaited)
	data = slices.Concat(l.tail, data)
	l.tail = data[max(0, len(data)-len(commitStatement)+1):]
	if !bytes.Contains(data, []byte(commitStatement)) {
		return n.usualFate()
	}
	switch n.weather {
	case LoseCommit:
		n.weather = Clear
		return cut
	case LoseCommitThenDown:
		n.weather = Down
		return cut
	case LoseReply:
		n.weather = Clear
		l.losesReply = true
		return delivered
	case LoseReplyThenDown:
		n.weather = Down
		l.losesReply = true
		return delivered
	default:
		return n.usualFate()
	}
}

func (l *link) reply([]byte) fate {
	n := l.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if l.losesReply {
		return cut
	}
	if l.isAwaited && n.onAnswer != nil {
		n.onAnswer()
		n.onAnswer = nil
	}
	return n.usualFate()
}

func (n *Network) usualFate() fate {
	switch n.weather {
	case Down:
		return cut
	case Silent:
		return swallowed
	default:
		return delivered
	}
}
