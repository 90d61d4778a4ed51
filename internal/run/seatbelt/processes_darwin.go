package seatbelt

import "golang.org/x/sys/unix"

func listProcesses() ([]process, error) {
	table, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var all []process
	for i := range table {
		const zombie = 5 // SZOMB
		if p := &table[i]; p.Proc.P_stat != zombie {
			id := identity{int(p.Proc.P_pid), p.Proc.P_starttime.Nano()}
			all = append(all, process{id, int(p.Eproc.Ppid), int(p.Eproc.Pgid), unix.ByteSliceToString(p.Proc.P_comm[:])})
		}
	}
	return all, err
}
