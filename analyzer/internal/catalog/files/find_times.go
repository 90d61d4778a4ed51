package files

import (
	"strconv"
	"strings"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/internal/world"
)

const (
	day = 24 * time.Hour
	// startDelay is how much later than the analysis find may look at the clock.
	startDelay = 10 * time.Minute
	// mostUnits keeps an age within a Duration.
	mostUnits = 100_000
)

// A period is the earliest and the latest that a moment may be.
type period struct{ from, to time.Time }

func moment(at time.Time) period { return period{at, at} }

func (p period) minus(d time.Duration) period { return period{p.from.Add(-d), p.to.Add(-d)} }

func (p period) after(other period) truth {
	switch {
	case p.from.After(other.to):
		return yes
	case p.to.After(other.from):
		return maybe
	default:
		return no
	}
}

// timeOf returns when a file was modified, accessed or changed, by that word's first letter.
func timeOf(w *world.World, facts world.Facts, letter byte) (period, bool) {
	switch now := w.Now(); {
	case letter == 'm':
		return moment(facts.ModTime()), facts.Dated
	case facts.Inode == nil:
		return period{}, false
	case letter == 'c':
		return moment(facts.Inode.Changed), facts.Dated && facts.Linked
	case letter == 'a' && !now.IsZero() && facts.Inode.Accessed.Before(now.Add(startDelay)):
		return period{facts.Inode.Accessed, now.Add(startDelay)}, facts.Dated // anything may read it meanwhile
	default:
		return period{}, false
	}
}

// startTime returns when find starts, if that is known.
func (f *findRun) startTime() (period, bool) {
	now := f.World().Now()
	return period{now, now.Add(startDelay)}, !now.IsZero()
}

// zone returns the time zone, which a variable of the source may have changed.
func (f *findRun) zone() (*time.Location, bool) {
	zone := f.Getenv("TZ")
	isInherited := len(zone) == 1 && zone[0].Sole() != nil && zone[0].Sole().Unknown.Name == "$TZ" || len(zone) == 1 && zone[0].Empty()
	return f.World().Now().Location(), isInherited && !f.World().Now().IsZero()
}

func midnightAfter(at time.Time) time.Time {
	return time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, at.Location()).Add(day)
}

// ageTest is for -mtime, -mmin and their kin. GNU counts the whole days that have passed, and BSD may count a part of one.
// Both count a part of a minute, but not alike at its edges.
func (f *findRun) ageTest(t *findTerm, operand string) factsTest {
	b, ok := readBound(operand)
	start, known := f.startTime()
	unit, units := day, b.number
	if strings.HasSuffix(t.name, "min") {
		unit, units = time.Minute, b.number/(24*60)
	}
	if !ok || !known || units > mostUnits {
		return nil
	}
	if t.fromDayStart {
		if _, known := f.zone(); !known {
			return nil
		}
		start = period{midnightAfter(start.from).Add(-time.Hour), midnightAfter(start.to).Add(time.Hour)} // summer time may begin or end
	}
	if unit == time.Minute {
		start = period{start.from.Add(-time.Minute), start.to.Add(2 * time.Minute)}
	} else if start.to = start.to.Add(time.Second); !f.isGNU() && !t.fromDayStart {
		start.to = start.to.Add(day)
	}
	if b.number == 0 && b.sign < 0 {
		return nil // GNU takes that for the last second
	}
	newest := start.minus(time.Duration(b.number) * unit)
	oldest := newest.minus(unit)
	return func(w *findWalk, facts world.Facts) truth {
		at, known := timeOf(w.world, facts, t.name[1])
		switch {
		case !known:
			return maybe
		case b.sign > 0:
			return yes - at.after(oldest)
		case b.sign < 0:
			return at.after(newest)
		default:
			return min(at.after(oldest), yes-at.after(newest))
		}
	}
}

// newerTest is for -newer, -anewer, -cnewer and -newerXY.
func (f *findRun) newerTest(t *findTerm, operand string) factsTest {
	letters := strings.TrimPrefix(t.name, "-newer")
	switch t.name {
	case "-newer":
		letters = "mm"
	case "-anewer", "-cnewer":
		letters = t.name[1:2] + "m"
	}
	if len(letters) != 2 {
		return nil
	}
	var other period
	var known bool
	if letters[1] == 't' {
		other, known = f.readDate(operand)
	} else if facts, ok := f.reference(operand); ok {
		other, known = timeOf(f.World(), facts, letters[1])
	}
	if !known {
		return nil
	}
	coarse := period{other.from, other.to.Truncate(time.Second).Add(time.Second - 1)} // some BSDs compare whole seconds
	if f.isGNU() {
		coarse = other
	}
	return func(w *findWalk, facts world.Facts) truth {
		if at, known := timeOf(w.world, facts, letters[0]); known {
			return at.after(coarse)
		}
		return maybe
	}
}

// readDate reads a date in ISO form, or a time such as "2 days ago".
func (f *findRun) readDate(text string) (period, bool) {
	if zone, known := f.zone(); known {
		for _, layout := range [...]string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "20060102"} {
			if at, err := time.ParseInLocation(layout, text, zone); err == nil {
				return moment(at), true
			}
		}
	}
	start, known := f.startTime()
	if text == "yesterday" {
		text = "1 day ago"
	}
	words := strings.Fields(text)
	if len(words) == 2 && strings.HasPrefix(words[0], "-") {
		words = []string{words[0][1:], words[1], "ago"}
	}
	if len(words) != 3 || words[2] != "ago" {
		return period{}, false
	}
	count, err := strconv.ParseUint(words[0], 10, 12)
	units := map[string]time.Duration{"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day}
	unit := units[strings.TrimSuffix(words[1], "s")]
	if unit >= day {
		start = period{start.from.Add(-time.Hour), start.to.Add(time.Hour)} // summer time may lie between
	}
	return start.minus(time.Duration(count) * unit), known && err == nil && unit != 0
}
