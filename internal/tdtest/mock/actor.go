//go:build unix

package main

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

// On a connection, run-as sends its three standard streams, a request and then
// any signals that it gets. The actor answers with a reply.
type (
	request struct {
		Path, Dir string
		Args, Env []string
	}
	reply struct {
		Status  int
		Failure string
	}
)

func runAs(actor string, args []string) (int, error) {
	socket := filepath.Join(os.Getenv("TDTEST_ACTORS"), actor)
	own, err := os.ReadFile(socket + ".env")
	if err != nil {
		return 0, fmt.Errorf("no actor is named %q", actor)
	}
	env := append(os.Environ(), strings.Fields(string(own))...)
	for strings.Contains(args[0], "=") {
		env = append(env, args[0])
		args = args[1:]
	}
	path, err := exec.LookPath(args[0])
	if err != nil {
		return 0, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}

	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return 0, fmt.Errorf("%s has quit: %w", actor, err)
	}
	defer conn.Close()
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	if _, _, err := conn.WriteMsgUnix([]byte{0}, syscall.UnixRights(0, 1, 2), nil); err != nil {
		return 0, err
	}
	out := gob.NewEncoder(conn)
	if err := out.Encode(request{Path: path, Dir: dir, Args: args, Env: env}); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			_ = out.Encode(received.(syscall.Signal))
		}
	}()
	var answer reply
	if err := gob.NewDecoder(conn).Decode(&answer); err != nil {
		return 0, fmt.Errorf("%s has quit: %w", actor, err)
	}
	if answer.Failure != "" {
		return 0, errors.New(answer.Failure)
	}
	return answer.Status, nil
}

// serve runs commands for the socket on descriptor 3 until stdin closes.
func serve() error {
	socket := os.NewFile(3, "socket")
	listener, err := net.FileListener(socket)
	if err := errors.Join(err, socket.Close()); err != nil {
		return err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go answer(conn.(*net.UnixConn))
		}
	}()
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func answer(conn *net.UnixConn) {
	defer conn.Close()
	var outcome reply
	err := run(conn)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		outcome.Status = exit.ExitCode()
	} else if err != nil {
		outcome.Failure = err.Error()
	}
	_ = gob.NewEncoder(conn).Encode(outcome)
}

func run(conn *net.UnixConn) error {
	streams, err := receiveStreams(conn)
	if err != nil {
		return err
	}
	for _, stream := range streams {
		defer stream.Close()
	}
	in := gob.NewDecoder(conn)
	var asked request
	if err := in.Decode(&asked); err != nil {
		return err
	}
	cmd := &exec.Cmd{
		Path: asked.Path, Args: asked.Args, Dir: asked.Dir, Env: asked.Env,
		Stdin: streams[0], Stdout: streams[1], Stderr: streams[2],
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		var passed syscall.Signal
		for in.Decode(&passed) == nil {
			_ = cmd.Process.Signal(passed)
		}
		_ = cmd.Process.Kill() // run-as was killed, or the command is over
	}()
	return cmd.Wait()
}

func receiveStreams(conn *net.UnixConn) ([]*os.File, error) {
	control := make([]byte, syscall.CmsgSpace(3*4))
	_, n, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseSocketControlMessage(control[:n])
	if err != nil || len(messages) != 1 {
		return nil, errors.Join(errors.New("no streams were sent"), err)
	}
	fds, err := syscall.ParseUnixRights(&messages[0])
	var streams []*os.File
	for _, fd := range fds {
		streams = append(streams, os.NewFile(uintptr(fd), "stream"))
	}
	return streams, err
}
