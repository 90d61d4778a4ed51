package interp

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"

	"github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// trackMounts keeps a mount pending until an umount, which then is what may fail.
func (p *process) trackMounts(result outcome, unmounts bool) outcome {
	if unmounts {
		p.in.mounts.unmounts++
		for _, fault := range p.prepared {
			fault.IsOfUnmount = true
		}
		mounts := slices.DeleteFunc(slices.Clone(result.ok.pending), func(f *value.Fault) bool { return !isOfMount(f) })
		return result.each(func(st *state) *state { return st.ruleOut(mounts...) })
	}
	for _, fault := range p.prepared {
		if fault.Kind == effect.MountFails {
			mounted := *fault
			mounted.Kind, mounted.Unmounts = effect.StillMounted, p.in.mounts.unmounts
			result.ok = result.ok.failing(&mounted)
		}
	}
	return result
}

func (p *process) Prepares(failure effect.ConditionKind, path, proof value.Field) {
	places, proofs := p.in.places(path, true), p.in.places(proof, true)
	if len(places) == 0 || p.in.host != "" {
		return
	}
	if made := p.in.noteAt(places[0].Key()); failure == effect.CopyFails && made != nil && (made.Text != nil || made.IsFolder && made.Made) {
		return // what the source has made itself, it can make again
	}
	if p.in.config.TrustAuthor && failure == effect.CopyFails && command.MayBeOptions(path) && p.operands > 2 {
		return
	}
	fault := value.NewFault(failure, p.in.program, p.in.command)
	fault.Path = places[0].Key()
	if len(proofs) > 0 && !proof.Is("-") {
		fault.Proof = proofs[0].Key()
	}
	p.prepared = append(p.prepared, fault)
}

// database stands for the path of what a dump copies.
const database = "the database"

func (p *process) DumpsFrom(provider string) {
	fault := value.NewFault(effect.CopyFails, p.in.program, p.in.command)
	fault.Path, fault.Provider = database, provider
	p.prepared = append(p.prepared, fault)
}

// uncheckedDump returns the failure of a dump that may have gone unnoticed before something is dropped, or nil.
func (in *interp) uncheckedDump(dropped effect.Resource) *effect.Condition {
	for _, fault := range in.st.pending {
		mayHoldIt := dropped.Provider == fault.Provider || dropped.Kind == "volume"
		if fault.Path == database && mayHoldIt {
			return &fault.Condition
		}
	}
	return nil
}

func (p *process) Verifies(path value.Field) { p.verified = append(p.verified, p.in.provedBy(path)...) }

// provedBy returns the pending failures that a successful check of a path rules out.
func (in *interp) provedBy(path value.Field) []*value.Fault {
	var proved []*value.Fault
	if len(in.st.pending) == 0 {
		return nil
	}
	for _, place := range in.places(path, true) {
		for _, fault := range in.st.pending {
			if (fault.Proof == "" && fault.Kind == effect.CopyFails) || (fault.Proof != "" && effect.Within(place.Key(), fault.Proof)) {
				proved = append(proved, fault)
			}
		}
	}
	return proved
}

// isOfMount reports whether a fault is that a mount has failed or is still there.
func isOfMount(f *value.Fault) bool {
	return f.Kind == effect.StillMounted || f.Kind == effect.MountFails && !f.IsOfUnmount
}
