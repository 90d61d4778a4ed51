package extract

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/varname"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// An expander works out the words of ENV, ARG and FROM, in which the builder itself fills in variables.
type expander struct {
	escape byte
	lookup func(name string) value
}

func (e expander) expand(word string) value {
	var holes []hole
	var quote byte
	for i := 0; i < len(word); {
		h := hole{start: i, end: i + 1}
		switch b := word[i]; {
		case quote != 0 && b == quote:
			quote = 0
		case quote == 0 && (b == '"' || b == '\''):
			quote = b
		case quote != '\'' && b == e.escape && i+1 < len(word) && (quote == 0 || strings.IndexByte(`"$`+string(b), word[i+1]) >= 0):
			h.end, h.value = i+2, valueOf(literal, word[i+1:i+2])
		case quote != '\'' && b == '$':
			var length int
			length, h.value = e.variable(word[i:])
			h.end = i + length
		default:
			i++
			continue
		}
		if holes, i = append(holes, h), h.end; len(holes) > longestValue {
			return valueOf(given, "value")
		}
	}
	return filled(word, holes)
}

// variable returns the length and the value of the $… that a text starts with.
func (e expander) variable(text string) (int, value) {
	if name, length := variableAt(text); length != noHole {
		return length, e.lookup(name)
	}
	if !strings.HasPrefix(text, "${") {
		return 1, valueOf(literal, "$")
	}
	const longest = 1 << 10 // which also bounds the depth
	end, depth := 1, 0
	for ; end < min(len(text)-1, longest); end++ {
		if depth += strings.Count(text[end:end+1], "{") - strings.Count(text[end:end+1], "}"); depth == 0 {
			break
		}
	}
	name := varname.Leading(text[2:], "")
	operand := strings.TrimPrefix(text[min(2+len(name), end):end], ":")
	switch v := e.lookup(name); {
	case strings.HasPrefix(operand, "-") && v.mayBeEmpty():
		return end + 1, e.expand(operand[1:])
	case strings.HasPrefix(operand, "+") && !v.mayBeEmpty():
		return end + 1, e.expand(operand[1:])
	case strings.HasPrefix(operand, "-"), v.mayBeEmpty() && !strings.HasPrefix(operand, "?"):
		return end + 1, v
	default:
		return end + 1, valueOf(given, name)
	}
}

// An image is what a stage is built on, as far as its name tells.
type image struct {
	// isKnown is set for one whose variables all start with one of some prefixes.
	isKnown  bool
	prefixes string
	// mayBeWindows is set when the name does not tell which shell it has.
	mayBeWindows bool
}

func imageOf(reference value) image {
	var text strings.Builder
	for _, p := range reference {
		if p.kind != literal {
			p.text = "$"
		}
		text.WriteString(strings.ToLower(p.text))
	}
	whole := text.String()
	folder, name := path.Split(whole)
	name, _, _ = strings.Cut(strings.ReplaceAll(name, "@", ":"), ":")
	img := image{mayBeWindows: strings.Contains(whole, "$") || strings.Contains(whole, "windows") || strings.Contains(whole, "nanoserver")}
	if folder == "" || folder == "docker.io/" || path.Base(folder) == "library" {
		img.prefixes, img.isKnown = prefixesOf(name)
	}
	return img
}

// prefixesOf returns how the variables start that one of Docker's official images sets.
func prefixesOf(image string) (string, bool) {
	switch image {
	case "node":
		return "NODE_VERSION YARN_", true
	case "python":
		return "PYTHON GPG_KEY", true
	case "golang":
		return "GO", true
	case "ruby":
		return "RUBY_ GEM_ BUNDLE_", true
	case "rust":
		return "RUST CARGO_", true
	case "php":
		return "PHP APACHE_ GPG_KEYS", true
	case "nginx":
		return "NGINX_ NJS_ PKG_ DYNPKG_ ACME_ OTEL_", true
	case "openjdk", "eclipse-temurin", "amazoncorretto", "maven", "gradle":
		return "JAVA_ MAVEN_ GRADLE_", true
	default:
		const systems = "scratch debian ubuntu alpine busybox buildpack-deps centos rockylinux almalinux amazonlinux oraclelinux archlinux fedora"
		return "DISTTAG FGC FBR", wordlist.Has(systems, image)
	}
}

// sets reports whether an image is likely to set a variable, even if the Dockerfile has one of that name elsewhere.
func (img image) sets(name string) bool {
	if img.isKnown {
		return hasAnyPrefix(name, img.prefixes) || wordlist.Has("LANG LANGUAGE LC_ALL", name)
	}
	return strings.HasSuffix(name, "_VERSION") || strings.HasSuffix(name, "_HOME") || name == "GOPATH"
}

// isOfBuilder is true of the arguments that the builder gives a value, other than the variants, which are often empty.
func isOfBuilder(name string) bool {
	return wordlist.Has("TARGETPLATFORM TARGETOS TARGETARCH TARGETSTAGE BUILDPLATFORM BUILDOS BUILDARCH", name)
}
