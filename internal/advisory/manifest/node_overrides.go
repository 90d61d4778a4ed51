package manifest

import "strings"

// addOverrides reads the versions that a project forces on its packages' own dependencies. The managers spell a key in three ways:
//
//	npm   "a@1": {".": "1.2.3", "b": "2.0.0"}
//	pnpm  "a@1>b@1": "2.0.0"
//	Yarn  "a/**/b": "2.0.0"
func (r *reader) addOverrides(overrides map[string]any) {
	for key, wanted := range sorted(overrides) {
		version, isVersion := wanted.(string)
		if nested := table(wanted); nested != nil {
			version, isVersion = nested["."].(string)
			r.addOverrides(nested)
		}
		// A dash removes the package, and $a stands for the version among the dependencies.
		if isVersion && key != "." && version != "-" && !strings.HasPrefix(version, "$") {
			r.add(overridden(key) + "@" + version)
		}
	}
}

// overridden returns the last package that a key names.
func overridden(key string) string {
	for i := len(key) - 2; i > 0; i-- {
		if key[i] == '>' && !strings.ContainsAny(key[i-1:i], "@ |") { // otherwise it is part of a range, as in a@>1
			key = key[i+1:]
			break
		}
	}
	start := strings.LastIndexByte(key, '/') + 1
	name, _, _ := strings.Cut(key[start:], "@")
	before := key[:max(start-1, 0)]
	if scope := before[strings.LastIndexByte(before, '/')+1:]; strings.HasPrefix(scope, "@") {
		return scope + "/" + name
	}
	return name
}
