package proxy

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"net"
	"time"
)

// A stream is a connection with what has been read ahead on it.
type stream struct {
	net.Conn
	limit  headLimit
	reader *bufio.Reader
}

func newStream(conn net.Conn) *stream {
	s := &stream{Conn: conn, limit: headLimit{from: conn}}
	s.reader = bufio.NewReader(&s.limit)
	return s
}

// head returns a reader that ends where a message's head would be too long. endHead lifts the limit for a body.
func (s *stream) head() *bufio.Reader {
	s.limit.left = longestHead
	return s.reader
}

// endHead takes the error of reading a head, and names the limit if that is its cause.
func (s *stream) endHead(err error) error {
	if s.limit.left = math.MaxInt64; err != nil && s.limit.isReached {
		return errLongHead
	}
	return err
}

var errLongHead = fmt.Errorf("the head of the message is longer than %d KiB, or has too many lines", longestHead>>10)

// A headLimit charges each line for its place in a map too, or short lines would take twenty times their size.
type headLimit struct {
	from      io.Reader
	left      int64
	isReached bool
}

func (l *headLimit) Read(into []byte) (int, error) {
	const perLine = 100
	if l.left <= 0 {
		l.isReached = true
		return 0, errLongHead
	}
	count, err := l.from.Read(into)
	l.left -= int64(count + perLine*bytes.Count(into[:count], []byte("\n")))
	return count, err
}

// passTo copies at most some bytes. Between bare TCP connections Linux moves them without a copy in this process.
func (s *stream) passTo(to io.Writer, most int64) error {
	ahead, err := io.CopyN(to, s.reader, min(most, int64(s.reader.Buffered())))
	if err == nil {
		_, err = io.Copy(to, io.LimitReader(s.Conn, most-ahead))
	}
	return err
}

func (s *stream) closeWrite() {
	if half, ok := s.Conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite() // the peer may be gone
	}
}

// finish closes a connection gently. With input unread it would be reset, and the peer could lose the answer.
func (s *stream) finish() {
	s.closeWrite()
	_ = s.SetReadDeadline(time.Now().Add(time.Second))
	_, _ = io.Copy(io.Discard, s.Conn)
	s.Close()
}

// join passes bytes both ways until both sides have ended, or one has failed.
func join(a, b *stream) {
	pass := func(from, to *stream) {
		if from.passTo(to.Conn, math.MaxInt64) != nil {
			_ = to.SetReadDeadline(time.Now())
		}
		to.closeWrite()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		pass(a, b)
	}()
	pass(b, a)
	<-done
}
