package text

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// scriptHole stands for an unknown part in the text of a sed or awk script.
const scriptHole = '\x00'

// scriptText spells a script with one byte for each unknown part.
func scriptText(script value.Word) string {
	var text strings.Builder
	for _, part := range script.Parts {
		if part.Kind == value.Hole {
			text.WriteByte(scriptHole)
		} else {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// scriptSlice returns the piece of a script between two offsets in its scriptText.
func scriptSlice(script value.Word, start, end int) value.Word {
	var piece value.Word
	for _, part := range script.Parts {
		size := len(part.Text)
		if part.Kind == value.Hole {
			size = 1
		}
		if from, to := max(start, 0), min(end, size); from < to {
			if part.Kind != value.Hole {
				part = value.Part{Text: part.Text[from:to]}
			}
			piece.Parts = append(piece.Parts, part)
		}
		start, end = start-size, end-size
		if end <= 0 {
			break
		}
	}
	return piece.Plain()
}

// noteUnseenScript records a script of which nothing is known. Both languages can run commands and write files.
func noteUnseenScript(c *call, script value.Field) {
	if sole := script.TrimRight("\n").Sole(); sole != nil {
		if payload := sole.Unknown.Payload; payload.Origin.Has(effect.FromNetwork) {
			c.Emit(effect.Run, script.With(value.Text("code from "+payload.Source)), effect.BuiltAtRunTime, payload)
		} else {
			c.Opaque(0)
		}
	}
}
