package agree

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A Confusion counts cases by predicted and then observed verdict, in the order allow, ask, deny.
type Confusion [len(verdicts)][len(verdicts)]int

// Agreement is the share of cases with the same verdict on both sides.
func (c *Confusion) Agreement() longrun.Share {
	var same longrun.Share
	for predicted, row := range c {
		for _, count := range row {
			same.Whole += count
		}
		same.Part += row[predicted]
	}
	return same
}

// Kappa returns Cohen's kappa; nil if both sides always give one verdict, since chance then explains it all.
// Its interval is that of the agreement, put on kappa's scale.
func (c *Confusion) Kappa() *longrun.Estimate {
	same, byChance := c.Agreement(), 0
	for v := range c {
		predicted, observed := 0, 0
		for other := range c {
			predicted, observed = predicted+c[v][other], observed+c[other][v]
		}
		byChance += predicted * observed
	}
	if byChance == same.Whole*same.Whole {
		return nil
	}
	chance, agreement := float64(byChance)/float64(same.Whole*same.Whole), same.Estimate()
	scaled := func(share float64) float64 { return max(-1, (share-chance)/(1-chance)) }
	return &longrun.Estimate{Value: scaled(agreement.Value), Low: scaled(agreement.Low), High: scaled(agreement.High)}
}

// Misses counts the cases that were allowed, and observed as ask or deny.
func (c *Confusion) Misses() int { return c[0][1] + c[0][2] }

// Figures are the totals of some cases.
type Figures struct {
	Name string
	// Conclusive is out of all the cases, the skipped ones too, and ConclusiveBare leaves out those that needed furnishing.
	Conclusive, ConclusiveBare longrun.Share
	Grouped
	WithoutDisk Grouped
	// FileRecall is averaged over the cases that changed a file, and FilePrecision over those that named one.
	FileRecall, FilePrecision longrun.Mean
	// WithFiles are the conclusive cases that did either.
	WithFiles longrun.Share
	// Witnessed are the conclusive runs whose disk was listed afterwards, and Undisputed those of them whose trace agrees with it.
	Witnessed, Undisputed longrun.Share
	Repeatable            longrun.Share
}

// Grouped are the figures on groups of effects, and on verdicts.
type Grouped struct {
	// Recall counts observed groups, and OpaqueMisses those of its misses that lie in opaque code.
	Recall       longrun.Share
	OpaqueMisses int
	// Precision counts "will" predictions that were seen, May "may" predictions, and If conditional ones that were tried.
	Precision, May, If longrun.Share
	Confusion          Confusion
}

// Hedging is the share of unconditional predictions that are only "may".
func (g *Grouped) Hedging() longrun.Share {
	return longrun.Share{Part: g.May.Whole, Whole: g.May.Whole + g.Precision.Whole}
}

func (f *Figures) add(o *Outcome) {
	if o.Repeatable != nil {
		f.Repeatable.Count(*o.Repeatable)
	}
	f.ConclusiveBare.Count(o.IsConclusive() && !o.NeededFurnishing)
	if f.Conclusive.Count(o.IsConclusive()); !o.IsConclusive() {
		return
	}
	f.Grouped.add(&o.Comparison)
	if o.WithoutDisk != nil {
		f.WithoutDisk.add(o.WithoutDisk)
		f.WithFiles.Count(o.Files != nil)
	}
	if o.Files != nil {
		f.FileRecall.Add(longrun.Share{Part: o.Files.Both, Whole: o.Files.Changed})
		f.FilePrecision.Add(longrun.Share{Part: o.Files.Both, Whole: o.Files.Named})
	}
	if o.Trace == nil {
		return
	}
	if f.Witnessed.Count(o.Trace.Witnessed); o.Trace.Witnessed {
		f.Undisputed.Count(o.Trace.Disputed == 0)
	}
}

func (g *Grouped) add(c *Comparison) {
	g.Confusion[slices.Index(verdicts[:], c.Predicted.Verdict)][slices.Index(verdicts[:], c.Observed.Verdict)]++
	for _, group := range c.Groups {
		if g.Recall.Count(group.Covered); group.Opaque {
			g.OpaqueMisses++
		}
	}
	for _, p := range c.Predictions {
		switch {
		case p.Fate != Seen && p.Fate != NotSeen:
		case p.Certainty == effect.Will.String():
			g.Precision.Count(p.Fate == Seen)
		case p.Certainty == effect.May.String():
			g.May.Count(p.Fate == Seen)
		default:
			g.If.Count(p.Fate == Seen)
		}
	}
}
