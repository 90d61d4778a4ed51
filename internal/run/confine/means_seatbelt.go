package confine

import "strings"

// seatbeltAlways is what Seatbelt leaves open of any plan.
const seatbeltAlways = "a process that detaches can outlive the run, still confined; POSIX semaphores are shared; " +
	"a grant also covers its path in another case"

// SeatbeltGaps says what macOS leaves open of the network and the limits that a plan asks for; "" if nothing.
func SeatbeltGaps(plan *Plan) string {
	var gaps []string
	if plan.Network == Loopback {
		gaps = append(gaps, "on macOS, loopback is every address of this machine, so others can reach a server that listens on all of them")
	}
	if plan.Limits.Time > 0 {
		gaps = append(gaps, "on macOS, the time limit can miss a process that detaches")
	}
	return strings.Join(gaps, "; ")
}
