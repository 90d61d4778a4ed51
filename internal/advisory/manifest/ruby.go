package manifest

import "strings"

// gemLock reads Bundler's lock file. In a GEM section, a gem is indented by four, and those that it needs by six.
func (r *reader) gemLock(data []byte) error {
	inRegistry := false
	return eachLine(data, func(indent int, text string) bool {
		if indent == 0 {
			inRegistry = text == "GEM"
			return text == strings.ToUpper(text) && text[0] >= 'A' && text[0] <= 'Z'
		}
		if !inRegistry || indent != 4 {
			return true
		}
		name, rest, hasVersion := strings.Cut(strings.TrimSuffix(text, ")"), " (")
		version, _, _ := strings.Cut(rest, "-") // a platform follows
		r.add(name + "@" + version)
		return hasVersion
	})
}
