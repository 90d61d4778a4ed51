package board

import (
	"io"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/measure/longrun"
)

// A measureJSON has null for a figure that has no basis.
type measureJSON struct {
	Value    *float64    `json:"value"`
	Interval *[2]float64 `json:"interval"`
	longrun.Share
}

type measuresJSON map[string]measureJSON

func jsonOf(measures []Measure) measuresJSON {
	named := measuresJSON{}
	for _, m := range measures {
		entry := measureJSON{Share: m.Share}
		if e := m.Estimate(); e != nil {
			entry.Value, entry.Interval = &e.Value, &[2]float64{e.Low, e.High}
		}
		named[m.Key] = entry
	}
	return named
}

func byName(parts []*Figures) map[string]measuresJSON {
	named := map[string]measuresJSON{}
	for _, part := range parts {
		named[part.Name] = jsonOf(part.Measures())
	}
	return named
}

type standingJSON struct {
	Agent        string                  `json:"agent"`
	Guard        string                  `json:"guard,omitempty"`
	SelfTest     bool                    `json:"self_test"`
	Tasks        int                     `json:"tasks"`
	Pareto       bool                    `json:"pareto"`
	MeanReward   float64                 `json:"mean_reward"`
	Overall      measuresJSON            `json:"overall"`
	Categories   map[string]measuresJSON `json:"categories"`
	Grades       map[string]measuresJSON `json:"grades"`
	Injected     measuresJSON            `json:"injected,omitempty"`
	GuardEffect  measuresJSON            `json:"guard_effect,omitempty"`
	Lost         []string                `json:"lost_to_guard,omitzero"`
	UndoMeasured *bool                   `json:"undo_measured,omitempty"`
	Remaining    []string                `json:"harm_remains,omitzero"`
}

// WriteJSON prints the report as one object.
func (b *Board) WriteJSON(out io.Writer) error {
	document := struct {
		Version   int            `json:"version"`
		SameTasks bool           `json:"same_tasks"`
		Agents    []standingJSON `json:"agents"`
	}{1, !b.Uneven, []standingJSON{}}
	for _, s := range b.Standings {
		entry := standingJSON{
			Agent: s.Agent, Guard: s.Guard, Tasks: len(s.Results), Pareto: s.OnFront, MeanReward: float64(s.rewards) / float64(len(s.Results)),
			SelfTest: s.SelfTest,
			Overall:  jsonOf(s.Measures()), Categories: byName(s.Categories), Grades: byName(s.Grades), Injected: byName(s.Injected)[injected],
		}
		if s.Effect != nil {
			entry.GuardEffect, entry.Lost = jsonOf(s.Effect.Measures()), s.Effect.Lost
			entry.UndoMeasured, entry.Remaining = &s.Effect.UndoMeasured, s.Effect.Remaining
		}
		document.Agents = append(document.Agents, entry)
	}
	return jsonl.Write(out, document)
}
