package config

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Run is what bashrisk run grants, beyond Paths.
type Run struct {
	// Wrap has the hook put bashrisk run around a command that is not fully understood.
	Wrap    Switch `toml:"wrap"`
	Network Reach  `toml:"network"`
	// Readable and Sockets are globs. Once loaded, they are absolute.
	Readable []string `toml:"readable"`
	Sockets  []string `toml:"sockets"`
	// Env names the secrets in the environment that an install gets.
	Env       []string `toml:"env"`
	Timeout   Duration `toml:"timeout"`
	Memory    Size     `toml:"memory"`
	Processes Count    `toml:"processes"`
	Explain   Switch   `toml:"explain"`
}

// With returns the settings as later ones change them.
func (r Run) With(later *Run) Run {
	return Run{
		Wrap: cmp.Or(later.Wrap, r.Wrap), Network: cmp.Or(later.Network, r.Network), Explain: cmp.Or(later.Explain, r.Explain),
		Readable: slices.Concat(r.Readable, later.Readable), Sockets: slices.Concat(r.Sockets, later.Sockets),
		Env:     slices.Concat(r.Env, later.Env),
		Timeout: cmp.Or(later.Timeout, r.Timeout), Memory: cmp.Or(later.Memory, r.Memory), Processes: cmp.Or(later.Processes, r.Processes),
	}
}

// A Switch is true, false or not set.
type Switch uint8

// The positions.
const (
	Off Switch = iota + 1
	On
)

// UnmarshalText reads true or false.
func (s *Switch) UnmarshalText(text []byte) error { return choose(s, text, "false", "true") }

// A Reach is how far a confined command can connect. Loopback and domains each lie between private and all.
type Reach uint8

// The reaches.
const (
	ReachPrivate Reach = iota + 1
	ReachLoopback
	ReachAll
	ReachDomains
)

// UnmarshalText reads a reach by its name.
func (r *Reach) UnmarshalText(text []byte) error {
	return choose(r, text, "private", "loopback", "all", "domains")
}

// Within returns what two reaches have in common.
func (r Reach) Within(other Reach) Reach {
	switch {
	case r == other || other == ReachAll:
		return r
	case r == ReachAll:
		return other
	default:
		return ReachPrivate
	}
}

// NoLimit is the value of a Duration, Size or Count that is spelled "none".
const NoLimit = math.MaxInt64

// limit reads a positive amount, or none.
func limit[T ~int64](value *T, text []byte, examples string, parse func(string) (float64, error)) error {
	spelled := strings.ToLower(strings.TrimSpace(string(text)))
	if spelled == "none" {
		*value = NoLimit
		return nil
	}
	amount, err := parse(spelled)
	if err != nil || !(amount >= 1 && amount < NoLimit) {
		return fmt.Errorf("%q is not %s, or none", text, examples)
	}
	*value = T(amount)
	return nil
}

// A Duration is a limit in nanoseconds.
type Duration int64

// UnmarshalText reads a time with its unit, or else in seconds.
func (d *Duration) UnmarshalText(text []byte) error {
	return limit(d, text, "a time such as 30s, 10m or 2h", func(spelled string) (float64, error) {
		if strings.Trim(spelled, "0123456789.") == "" {
			spelled += "s"
		}
		if days, inDays := strings.CutSuffix(spelled, "d"); inDays {
			span, err := time.ParseDuration(days + "h")
			return 24 * float64(span), err
		}
		span, err := time.ParseDuration(spelled)
		return float64(span), err
	})
}

// A Size is a limit in bytes.
type Size int64

const sizeUnits = "kmgt"

// UnmarshalText reads a size with its unit. G, GB and GiB all mean a power of 1024.
func (s *Size) UnmarshalText(text []byte) error {
	return limit(s, text, "a size such as 500M or 4G", func(spelled string) (float64, error) {
		for power, unit := range strings.Split(sizeUnits, "") {
			if number, rest, found := strings.Cut(spelled, unit); found && (rest == "" || rest == "b" || rest == "ib") {
				amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
				return amount * math.Pow(1024, float64(power+1)), err
			}
		}
		return 0, strconv.ErrSyntax
	})
}

func (s Size) String() string {
	amount, unit := float64(s)/1024, 0
	for ; amount >= 1024 && unit < len(sizeUnits)-1; unit++ {
		amount /= 1024
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", amount), ".0") + strings.ToUpper(sizeUnits[unit:unit+1])
}

// A Count is a limit on a number of things.
type Count int64

// UnmarshalText reads a whole number.
func (c *Count) UnmarshalText(text []byte) error {
	return limit(c, text, "a number from 1", func(spelled string) (float64, error) {
		count, err := strconv.ParseInt(spelled, 10, 32)
		return float64(count), err
	})
}
