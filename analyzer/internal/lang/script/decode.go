package script

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// encodedName marks text that was unpacked in a way that the analysis does not follow.
const encodedName = "encoded text"

func unpack(m *machine, in invocation) *object {
	return wordOf((&value.Unknown{Name: encodedName, Span: m.Code.Span, Payload: payloadOf(in.args...)}).Word())
}

func (m *machine) decoded(in invocation, decode func(string) ([]byte, error)) *object {
	text, known := first(m, in).known()
	m.steps += len(text) / 64
	if plain, err := decode(strings.Join(strings.Fields(text), "")); known && err == nil {
		return textOf(string(plain))
	}
	return unpack(m, in)
}

func fromBase64(m *machine, in invocation) *object {
	return m.decoded(in, func(text string) ([]byte, error) {
		return base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text))
	})
}

func fromHex(m *machine, in invocation) *object { return m.decoded(in, hex.DecodeString) }

// fromEncoding covers the functions that take the name of the encoding after the text.
func fromEncoding(m *machine, in invocation) *object {
	switch encoding, _ := m.argument(in, 1, "encoding").known(); {
	case strings.HasPrefix(encoding, "base64"):
		return fromBase64(m, in)
	case encoding == "hex":
		return fromHex(m, in)
	case encoding == "" || strings.HasPrefix(encoding, "utf"):
		return unchanged(m, in)
	default:
		return unpack(m, in)
	}
}
