package guard

import (
	"context"
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

// An agent can show one call to several hook entries: the user's, the project's and a plugin's, at once or one after the other.
// They take turns, and each leaves a receipt for the next. Each still judges the call, since its flags may be stricter and a
// remembered allow could be stale. But a grant that one has spent holds for all, one's rewrite is not taken for the agent's own
// doing, and the log gets one line.

// How long a receipt holds. Without an id, a call is told from its repetition only by coming soon, and to another entry.
const (
	receiptLasts          = time.Minute
	receiptWithoutIDLasts = 15 * time.Second
)

// A turn is one entry's at a call.
type turn struct {
	*state.Turn
	store state.Store
	call  *Call
	// earlier is nil for the first entry.
	earlier *state.Receipt
	// isOwnRewrite is set when the call is what an earlier entry has made of another.
	isOwnRewrite bool
}

func (c *Call) turnKey() string { return state.Digest(c.Session, c.digest()) }

func (g *Guard) takeTurn(ctx context.Context, call *Call) *turn {
	t := &turn{store: g.Store, call: call}
	if call.Entry == "" || call.Session == DoctorSession {
		return t
	}
	t.Turn = g.Store.TakeTurn(ctx, call.turnKey())
	if receipt := t.Receipt(); receipt != nil && call.isThatOf(receipt) {
		t.earlier, t.isOwnRewrite = receipt, receipt.IsRewrite
	}
	return t
}

func (c *Call) isThatOf(r *state.Receipt) bool {
	age := time.Since(r.Time).Abs()
	if c.ID != "" && r.Call != "" {
		return state.Digest(c.ID) == r.Call && age < receiptLasts
	}
	isSoon := age < receiptWithoutIDLasts || r.Stamp == state.Digest(c.Stamp) // a person can take their time to answer
	return isSoon && (r.IsRewrite || !slices.Contains(r.Entries, state.Digest(c.Entry)))
}

func (t *turn) wasGranted() bool { return t.earlier != nil && t.earlier.Granted }

func (t *turn) leave(ctx context.Context, d *Decision) {
	if t.Turn == nil {
		return
	}
	receipt := state.Receipt{Time: time.Now(), Answer: d.Verdict.String() + " " + d.Rule, Granted: d.Granted}
	if t.call.ID != "" {
		receipt.Call = state.Digest(t.call.ID)
	}
	if t.earlier != nil {
		d.isRepeat = t.earlier.Answer == receipt.Answer && !t.call.IsJudgedAgain
		receipt.Time, receipt.Entries, receipt.Granted = t.earlier.Time, t.earlier.Entries, d.Granted || t.earlier.Granted
	}
	if t.call.Stamp != "" && d.Verdict == analyzer.Ask && !d.CannotAsk {
		receipt.Stamp = state.Digest(t.call.Stamp)
	}
	if entry := state.Digest(t.call.Entry); !slices.Contains(receipt.Entries, entry) {
		receipt.Entries = append(receipt.Entries, entry)
		if d.isRepeat && receipt.Stamp != "" && receipt.Stamp == t.earlier.Stamp {
			d.Verdict = analyzer.Allow // the earlier entry's ask stands
		}
	}
	t.Leave(receipt)
	if d.Confined != "" {
		t.Close() // the two may share a file
		rewritten := *t.call
		rewritten.Readings, receipt.IsRewrite = []string{d.Confined}, true
		next := t.store.TakeTurn(ctx, rewritten.turnKey())
		defer next.Close()
		next.Leave(receipt)
	}
}

// endTurns keeps a spent grant from passing a later call, for a model that gives two calls one id.
func (g *Guard) endTurns(ctx context.Context, call *Call) {
	t := g.Store.TakeTurn(ctx, call.turnKey())
	defer t.Close()
	if t.Receipt() != nil {
		t.Leave(state.Receipt{})
	}
}
