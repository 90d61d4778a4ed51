package agree

import (
	"io"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/exec"
	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/measure/furnish"
	"github.com/bashrisk/bashrisk/internal/report"
)

type trialJSON struct {
	Predicted report.Judgement `json:"predicted"`
	Observed  observationJSON  `json:"observed"`
	Proofs    []proofJSON      `json:"proofs"`
	Furnished []furnish.Item   `json:"furnished,omitempty"`
	Trace     *TraceCheck      `json:"trace"`
}

type observationJSON struct {
	Effects      []observedJSON `json:"effects"`
	ExitCode     int            `json:"exit_code"`
	Output       string         `json:"output"`
	Inconclusive exec.Reason    `json:"inconclusive,omitempty"`
	Programs     []string       `json:"programs"`
	Environment  []string       `json:"environment"`
	Processes    int            `json:"processes"`
	CPUSeconds   float64        `json:"cpu_seconds"`
	MemoryBytes  int64          `json:"memory_bytes"`
	SentBytes    int64          `json:"sent_bytes"`
}

type observedJSON struct {
	Kind      string `json:"kind"`
	Target    string `json:"target"`
	Path      string `json:"path,omitempty"`
	Zone      string `json:"zone,omitempty"`
	Program   string `json:"program,omitempty"`
	User      string `json:"user,omitempty"`
	Host      string `json:"host,omitempty"`
	Predicted bool   `json:"predicted"`
}

type proofJSON struct {
	Rule         string      `json:"rule"`
	Condition    string      `json:"condition,omitempty"`
	Confirmed    bool        `json:"confirmed"`
	Files        int         `json:"files"`
	Inconclusive exec.Reason `json:"inconclusive,omitempty"`
}

// WriteJSON prints the whole trial, with every observed effect.
func (t *Trial) WriteJSON(out io.Writer) error {
	predicted := map[*effect.Effect]bool{}
	for _, row := range Compare(t.Source.Effects, t.Observed.Effects) {
		for _, group := range row.Observed {
			for _, e := range group {
				predicted[e] = row.Predicted != nil
			}
		}
	}
	o := t.Observed
	document := trialJSON{Predicted: report.Judge(t.Source), Proofs: []proofJSON{}, Observed: observationJSON{
		Effects: []observedJSON{}, ExitCode: o.ExitCode, Output: o.Output, Inconclusive: o.Inconclusive,
		Programs: append([]string{}, o.Programs...), Environment: append([]string{}, o.Environment...), Processes: o.Usage.Processes,
		CPUSeconds: o.Usage.CPU.Seconds(), MemoryBytes: o.Usage.Memory, SentBytes: o.Usage.Sent,
	}}
	document.Furnished, document.Trace = t.Furnished, checkOf(&o.Evidence)
	for i := range o.Effects {
		e := &o.Effects[i]
		document.Observed.Effects = append(document.Observed.Effects,
			observedJSON{e.Kind.String(), e.Target.Name, e.Target.Path, e.Target.Zone.String(), e.Program, e.User, e.Host, predicted[e]})
	}
	for _, proof := range t.Proofs {
		document.Proofs = append(document.Proofs,
			proofJSON{proof.Finding.Rule.ID, proof.Condition, len(proof.Seen) > 0, len(proof.Seen), cutShort(proof.Observed)})
	}
	return jsonl.Write(out, document)
}
