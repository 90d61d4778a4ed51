package agree

import "github.com/bashrisk/bashrisk/analyzer/effect"

// A Row sets a prediction beside what it covers. Either side can be missing.
type Row struct {
	Predicted *effect.Effect
	Observed  []Group
}

// Compare returns a row for each prediction, and then one for each group of
// observed effects that none covers. An observed effect goes to the surest
// prediction that covers it.
func Compare(predicted, observed []effect.Effect) []Row {
	predictions := predictionsOf(predicted)
	covered := make([][]*effect.Effect, len(predicted))
	var missed []*effect.Effect
	for i := range observed {
		if best := surest(predictions, &observed[i]); best < 0 {
			missed = append(missed, &observed[i])
		} else {
			covered[best] = append(covered[best], &observed[i])
		}
	}
	rows := make([]Row, 0, len(predicted))
	for i, p := range predictions {
		if len(covered[i]) == 0 && p.Certainty != effect.If { // two predictions can name one effect
			covered[i] = p.confirmedBy(observed)
		}
		rows = append(rows, Row{Predicted: p.Effect, Observed: groupsOf(covered[i])})
	}
	for _, group := range groupsOf(missed) {
		rows = append(rows, Row{Observed: []Group{group}})
	}
	return rows
}

// surest returns the index of the surest prediction that covers an effect, or -1.
func surest(predictions []prediction, observed *effect.Effect) int {
	best := -1
	for n, p := range predictions {
		if (best < 0 || p.Certainty < predictions[best].Certainty) && p.covers(observed) {
			best = n
		}
	}
	return best
}
