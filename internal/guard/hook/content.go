package hook

import (
	"encoding/json"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
	"github.com/bashrisk/bashrisk/internal/host/state"
)

// contentOf returns the digest of what a file tool would write. It leaves out the file, which can lie in another work tree,
// and the remarks that a model words anew when it tries the same edit again.
func contentOf(input Object) string {
	const apart = "file_path filePath path absolute_path notebook_path target_file description instruction explanation"
	fields := map[string]any{}
	for name := range input {
		if !wordlist.Has(apart, name) {
			fields[name], _ = Field[any](input, name)
		}
	}
	text, _ := json.Marshal(fields) // they have just been read from JSON
	return state.Digest(string(text))
}
