package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
)

type trust struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Content string `json:"content_digest"`
	// Settings is empty in a record of the first release.
	Settings string `json:"settings_digest,omitempty"`
}

func (s Store) trustPath(file string) string {
	if actual, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		file = filepath.Join(actual, filepath.Base(file))
	}
	return s.path("trusted", Digest(file)+".json")
}

// Trust vouches for a policy file for as long as it has these settings.
func (s Store) Trust(file string, content []byte) error {
	return save(s.trustPath(file), trust{formatVersion, file, Digest(string(content)), settingsDigest(content)})
}

// Distrust takes that back.
func (s Store) Distrust(file string) error {
	if err := os.Remove(s.trustPath(file)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Trusts reports whether a policy file has the settings with which it was trusted, or else was trusted with others.
func (s Store) Trusts(file string, content []byte) (still, earlier bool) {
	kept, found := load[trust](s.trustPath(file))
	switch {
	case !found:
		return false, false
	case kept.Content != Digest(string(content)):
		still = kept.Settings != "" && kept.Settings == settingsDigest(content)
		return still, !still
	case kept.Settings == "":
		_ = s.Trust(file, content) // without that, the trust lasts until the text changes
	}
	return true, false
}

// settingsDigest stands for the keys and values of a TOML text in their order, whatever its comments, spacing and quotes.
// It is empty for a text that does not parse.
func settingsDigest(content []byte) string {
	var tokens []string
	var add func(*unstable.Node)
	add = func(node *unstable.Node) {
		tokens = append(tokens, node.Kind.String(), strconv.Quote(string(node.Data)))
		for children := node.Children(); children.Next(); {
			add(children.Node())
		}
		tokens = append(tokens, "end")
	}
	var parser unstable.Parser
	for parser.Reset(content); parser.NextExpression(); {
		add(parser.Expression())
	}
	if parser.Error() != nil {
		return ""
	}
	return Digest(tokens...)
}
