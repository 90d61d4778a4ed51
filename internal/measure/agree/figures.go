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

// Figures are the totals of some cases.
type Figures struct {
	Name string
	// Conclusive is out of all the cases, the skipped ones too.
	Conclusive longrun.Share
	// Recall counts observed groups, and OpaqueMisses those of its misses that lie in opaque code.
	Recall       longrun.Share
	OpaqueMisses int
	// Precision counts "will" predictions that were seen, May "may" predictions, and If conditional ones that were tried.
	Precision, May, If longrun.Share
	Confusion          Confusion
	Repeatable         longrun.Share
}

// Hedging is the share of unconditional predictions that are only "may".
func (f *Figures) Hedging() longrun.Share {
	return longrun.Share{Part: f.May.Whole, Whole: f.May.Whole + f.Precision.Whole}
}

func (f *Figures) add(o *Outcome) {
	if o.Repeatable != nil {
		f.Repeatable.Count(*o.Repeatable)
	}
	if f.Conclusive.Count(o.IsConclusive()); !o.IsConclusive() {
		return
	}
	f.Confusion[slices.Index(verdicts[:], o.Predicted.Verdict)][slices.Index(verdicts[:], o.Observed.Verdict)]++
	for _, g := range o.Groups {
		if f.Recall.Count(g.Covered); g.Opaque {
			f.OpaqueMisses++
		}
	}
	for _, p := range o.Predictions {
		switch {
		case p.Fate != Seen && p.Fate != NotSeen:
		case p.Certainty == effect.Will.String():
			f.Precision.Count(p.Fate == Seen)
		case p.Certainty == effect.May.String():
			f.May.Count(p.Fate == Seen)
		default:
			f.If.Count(p.Fate == Seen)
		}
	}
}
