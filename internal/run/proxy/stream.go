package proxy

import (
	"bufio"
	"io"
	"math"
	"net"
	"time"
)

// A stream is a connection with what has been read ahead on it.
type stream struct {
	net.Conn
	limit  io.LimitedReader
	reader *bufio.Reader
}

func newStream(conn net.Conn) *stream {
	s := &stream{Conn: conn, limit: io.LimitedReader{R: conn}}
	s.reader = bufio.NewReader(&s.limit)
	return s
}

// head returns a reader that ends where a message's head would be too long. The caller lifts the limit for a body.
func (s *stream) head() *bufio.Reader {
	s.limit.N = longestHead
	return s.reader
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
