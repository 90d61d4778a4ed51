package value

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// Listing returns the records of a stream, each of which ends in the separator; nil unless a listing tells them all.
// Its form is Records, or InTurn for a stream that is made from one name at a time.
func (v Value) Listing(separator string) *Listing {
	if len(v) != 1 || v[0].When != nil || !slices.ContainsFunc(v[0].Parts, Part.IsListed) {
		return nil
	}
	records := v[0].Records(separator)
	if len(records) == 1 && records[0].Texts() != nil {
		return records[0].Texts()
	}
	// Once the shell has expanded a list, it may have joined the lines.
	if !strings.HasSuffix(v[0].Suffix(), separator) || v[0].Trail.Has(effect.Yielded) || v[0].Trail.Has(effect.Assigned) {
		return nil
	}
	var listings []*Listing
	for _, record := range records {
		sole := record.Sole()
		if sole == nil || !sole.IsListed() || sole.Unknown.Listing.Form != Records || sole.Ref != sole.Unknown.Span {
			return nil
		}
		listings = append(listings, sole.Unknown.Listing)
	}
	return Merged(listings).Split(Records, "records", separator)
}

// Merged returns a listing with the names of some others, which may have been printed in between each other.
func Merged(listings []*Listing) *Listing {
	if len(listings) == 1 {
		return listings[0]
	}
	merged := NewListing(Records, func() Listed {
		all := Listed{Whole: true}
		for _, l := range listings {
			listed := l.Get()
			if !listed.Whole {
				return listed
			}
			mixes := len(all.Names) > 0 && len(listed.Names) > 0
			all.Names, all.Open, all.Rewritten = append(all.Names, listed.Names...), all.Open || listed.Open, all.Rewritten || listed.Rewritten
			for i := 0; mixes && i < len(all.Names); i++ {
				all.Names[i].Rank = 0
			}
		}
		return all
	})
	merged.defers = func() bool { return slices.ContainsFunc(listings, (*Listing).isDeferring) }
	return merged
}

// Emptied returns the listing for an unknown whose names are left to another, which has this one. That works only if it is whole.
func (l *Listing) Emptied() *Listing {
	emptied := l.Then(l.Form, "emptied", func(Listed) Listed { return Listed{Whole: true} })
	emptied.defers = func() bool { return len(l.Get().Names) > 0 || l.Get().Open || l.isDeferring() }
	return emptied
}

// Doubted returns a listing of the same names, none of which is sure.
func (l *Listing) Doubted() *Listing {
	doubted := l.Then(l.Form, "doubted", func(listed Listed) Listed {
		for i := range listed.Names {
			listed.Names[i].Maybe = true
		}
		return listed
	})
	doubted.root = l.Root()
	return doubted
}

// NoNames returns the listing for an unknown whose files are each named elsewhere.
func NoNames(form Form) *Listing {
	return &Listing{Form: form, step: "none", Get: func() Listed { return Listed{Whole: true} }, defers: func() bool { return true }}
}

// WithListing returns a stream that is known to be the records of a listing. It is the stream
// itself unless that is only unknowns and separators. The first unknown lists all the names.
func (v Value) WithListing(l *Listing, separator string) Value {
	if len(v) != 1 || l == nil {
		return v
	}
	var lines []Word
	for i, record := range v[0].Records(separator) {
		if record.Sole() == nil {
			return v
		}
		if i == 1 {
			l = l.Emptied()
		}
		lines = append(lines, record.WithListing(l), Text(separator))
	}
	stream := v[0]
	stream.Parts = Concat(lines...).Parts
	return Value{stream}
}
