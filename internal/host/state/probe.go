package state

import (
	"errors"
	"os"
)

// Probe reports why the log and the rest of the state cannot be written. It leaves nothing in them.
func (s Store) Probe() error {
	log, err := appendTo(s.LogFiles()[1], nil)
	if err != nil {
		return err
	}
	// Opening a file succeeds on a full disk, and so does an empty write.
	info, err := log.Stat()
	if err == nil && info.Mode()&os.ModeDevice != 0 {
		_, err = log.WriteString("\n")
	}
	if err := errors.Join(err, log.Close()); err != nil {
		return err
	}
	probe, err := os.CreateTemp(s.Dir, ".probe-*")
	if err != nil {
		return err
	}
	const room = 64 << 10
	_, err = probe.Write(make([]byte, room))
	return errors.Join(err, probe.Sync(), probe.Close(), os.Remove(probe.Name()))
}
