package textfile

import (
	"os"
	"os/signal"
	"syscall"
)

// holdSignals keeps the signals that would end the program from doing so until release is called.
func holdSignals() (release func()) {
	held := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) {
			signal.Notify(held, stop)
		}
	}
	return func() {
		signal.Stop(held)
		select {
		case received := <-held:
			raise(received)
		default:
		}
	}
}
