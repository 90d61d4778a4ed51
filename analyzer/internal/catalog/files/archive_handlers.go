package files

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// archiveContent reads the files that go into an archive.
func archiveContent(c *call, sources []value.Field) value.Value {
	if len(sources) == 0 {
		return c.Produce(0)
	}
	return c.Derive(kit.FilterInput(c, sources), 0)
}

// listedFiles returns the paths in a list of names, as far as they are known.
func listedFiles(c *call, list value.Value) []value.Field {
	var files []value.Field
	for _, names := range list {
		for _, name := range names.Records("\n\x00") {
			if name.Spelled().Sole() == nil || name.Listing() != nil {
				files = append(files, value.Field{Word: name, Span: c.Span, Hedged: len(list) > 1})
			}
		}
	}
	return files
}

// finishArchive removes the sources if that was asked for, and otherwise notes that they count as backed up.
func finishArchive(c *call, archive value.Field, sources []value.Field) {
	for _, source := range sources {
		switch {
		case source.Is("-"):
		case !c.Is(cmd.Consumes):
			c.Prepares(effect.CopyFails, source, archive)
		case archive.Is("/dev/null"):
			c.Touch(effect.Delete, source)
		default:
			c.Touch(effect.Move, source)
		}
	}
}

// updateArchive serves the formats that add to an archive which is already there.
func updateArchive(c *call, archive value.Field, sources []value.Field) {
	content := archiveContent(c, sources)
	c.Packs(content, func() ([]world.Member, bool) { return zipPacks(c, archive, sources) })
	if archive.Is("-") {
		c.Print(content)
	} else if !c.Is(cmd.DryRun) {
		c.File(effect.Write, archive, cmd.Access{Traits: effect.Edits})
		c.Store(archive, content, false)
	}
	finishArchive(c, archive, sources)
}

func listArchive(c *call, archive value.Field) {
	c.Read(archive)
	c.Verifies(archive)
	c.Print(value.Value{c.Unknown(0, effect.Payload{Origin: effect.FromFileName}).MaySplit().Word()})
}

func extractInto(c *call, dir value.Field, content value.Value) {
	if c.Is(cmd.KeepsExisting) {
		c.File(effect.Create, cmd.AnyFileIn(dir), cmd.Access{})
	} else {
		c.WriteInto(dir)
	}
	// Whatever is run from there afterwards may be the download.
	if content.Payload().Origin.Has(effect.FromNetwork) {
		c.Store(dir, content, false)
	}
}

func runZip(c *call) {
	c.ApplyOptions()
	if tester, ok := c.Value("-TT --unzip-command"); ok {
		c.RunCode(tester, cmd.Scope{})
	}
	operands := zipOperands(c)
	if len(operands) == 0 {
		c.Print(c.Derive(c.Input(), 0))
		return
	}
	archive, sources := zipName(operands[0]), operands[1:]
	if output, ok := c.Value("-O --out --output-file"); ok {
		c.Read(archive)
		archive = zipName(output)
	}
	if c.Has("-@ --names-stdin") {
		sources = append(sources, listedFiles(c, c.Input())...)
	}
	var matches []value.Field
	switch {
	case c.Has("-d --delete"):
		c.Edit(archive)
	case len(sources) == 0 && c.Has("-T --test -sf --show-files"):
		listArchive(c, archive)
	case c.Is(cmd.DryRun):
		c.PrintUnseen()
	case c.Has("-R --recurse-patterns"):
		for _, pattern := range sources {
			if text, known := pattern.Known(); known && !strings.HasPrefix(text, "/") {
				pattern = pattern.With(value.Pattern("**/" + text))
			}
			matches = append(matches, pattern)
		}
		updateArchive(c, archive, matches)
	default:
		updateArchive(c, archive, sources)
	}
}

func zipName(archive value.Field) value.Field {
	if name, known := archive.Known(); known && name != "-" && path.Ext(name) == "" && !strings.HasPrefix(name, "/dev/") {
		return archive.With(value.Text(name + ".zip"))
	}
	return archive
}

// zipOperands leaves out the patterns that follow -x or -i, up to the next option.
func zipOperands(c *call) []value.Field {
	patterns := map[effect.Span]bool{}
	inList := false
	for _, arg := range c.Args {
		if strings.HasPrefix(arg.Prefix(), "-") || arg.Is("@") {
			inList = wordlist.Has("-x --exclude -i --include", arg.String())
		} else if inList {
			patterns[arg.Span] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Operands), func(f value.Field) bool { return patterns[f.Span] || f.Is("@") })
}

func runUnzip(c *call) {
	dir := c.ValueOr("-d", ".")
	switch {
	case len(c.Operands) == 0:
	case c.Is(cmd.Summary) || c.Name == "zipinfo":
		listArchive(c, c.Operands[0])
	case c.Has("-p -c"):
		c.Print(c.Derive(c.Read(c.Operands[0]), 0))
	default:
		archive := c.Read(c.Operands[0])
		members := func() ([]world.Member, bool) { return unzipUnpacks(c, archive) }
		extraction{dir: dir, members: members, makesDir: true}.itemize(c, func() { extractInto(c, dir, archive) })
	}
}

func runCompressor(c *call) {
	files := c.Operands
	output, named := c.Value("-o --output")
	if strings.HasSuffix(c.Name, "lz4") && len(files) == 2 && !c.Has("-m --multiple -r") {
		files, output, named = files[:1], files[1], true
	}
	if c.Has("-k --keep") {
		c.Flags &^= cmd.Consumes
	}
	if !c.Has("-f --force") {
		c.Flags |= cmd.KeepsExisting
	}
	switch {
	case wordlist.Has("gzip gunzip", c.Name) && c.Gives("-L -V"):
		c.PrintUnseen()
	case c.Is(cmd.Summary):
		for _, file := range files {
			listArchive(c, file)
		}
	case named:
		c.Write(output, recompressed(c, kit.FilterInput(c, files)))
		finishArchive(c, output, files)
	case len(files) == 0 || files[0].Is("-") || c.Has("-c --stdout --to-stdout"):
		c.Print(recompressed(c, kit.FilterInput(c, files)))
		c.Flags &^= cmd.Consumes
		finishArchive(c, c.Implied("-"), files)
	default:
		for _, file := range files {
			compressFile(c, file)
		}
	}
}

func compressFile(c *call, file value.Field) {
	if dir, ok := c.Value("--output-dir-flat --output-dir-mirror"); ok {
		extractInto(c, dir, c.Read(file))
		finishArchive(c, dir, []value.Field{file})
		return
	}
	if !c.Is(cmd.Recursive) && kit.SurelyIs(c, file, world.Folder) {
		return
	}
	taken := []value.Field{file}
	if decompresses(c) {
		taken = unpackedOperands(c, file)
	}
	for _, file := range taken {
		kit.ItemizeEach(c, file, func(e *world.Edit, word string) { compressTree(c, e, word, 0) }, func() { describeCompression(c, file) })
	}
}

func describeCompression(c *call, file value.Field) {
	if c.Is(cmd.Recursive) && kit.SurelyIs(c, file, world.File) {
		defer func() { c.Flags |= cmd.Recursive }()
		c.Flags &^= cmd.Recursive
	}
	if c.Is(cmd.Recursive) {
		c.Edit(file)
		return
	}
	result := file.With(compressedName(c, file))
	c.Write(result, recompressed(c, c.Read(file)))
	if c.Is(cmd.Consumes) {
		file = kit.NotAllOf(c, file) // folders stay, and each file's content stays beside its old name
	}
	finishArchive(c, result, []value.Field{file})
}

func runDecompressingCat(c *call) { c.Print(recompressed(c, kit.FilterInput(c, c.Operands))) }

func decompresses(c *call) bool {
	return c.Has("-d --decompress --uncompress") || strings.Contains(c.Name, "un")
}

func compressedName(c *call, file value.Field) value.Word {
	if decompresses(c) {
		extension := path.Ext(file.Suffix())
		if extension == "" {
			return file.Dir().Under(value.AnyName(file.Span))
		}
		stem, _, _ := file.CutLast(extension)
		if wordlist.Has(".tgz .tbz .tbz2 .txz .tlz .tzst", extension) {
			return value.Concat(stem, value.Text(".tar"))
		}
		return stem
	}
	if suffix, ok := c.Value("-S --suffix"); ok {
		return value.Concat(file.Word, suffix.Word)
	}
	switch {
	case c.Has("-K --zip"):
		return value.Concat(file.Word, value.Text(".zip"))
	case c.Has("-z --zlib"):
		return value.Concat(file.Word, value.Text(".zz"))
	}
	return value.Concat(file.Word, value.Text(compressorSuffix(c.Name)))
}

func compressorSuffix(program string) string {
	switch program {
	case "gzip", "pigz":
		return ".gz"
	case "bzip2", "pbzip2":
		return ".bz2"
	case "zstd", "zstdmt":
		return ".zst"
	case "lzip":
		return ".lz"
	case "brotli":
		return ".br"
	case "compress":
		return ".Z"
	default:
		return "." + program
	}
}

// archiveSwitches separates the arguments of 7z, rar and ar, whose switches carry their values with them.
func archiveSwitches(c *call) (switches, operands []value.Field) {
	for _, arg := range c.Args {
		if prefix := arg.Prefix(); len(prefix) > 1 && prefix[0] == '-' {
			switches = append(switches, arg)
		} else {
			operands = append(operands, arg)
		}
	}
	return switches, operands
}

func run7z(c *call) {
	switches, operands := archiveSwitches(c)
	if len(operands) < 2 {
		return
	}
	verb := operands[0].String()
	archive := operands[1]
	dir := c.Implied(".")
	streams := false
	for _, given := range switches {
		switch prefix := given.Prefix(); {
		case prefix == "-sdel":
			c.Flags |= cmd.Consumes
		case prefix == "-so":
			streams = true
		case strings.HasPrefix(prefix, "-si"):
			operands = append(operands, given.With(value.Text("-")))
		case strings.HasPrefix(prefix, "-o"):
			dir = given.With(given.Drop(len("-o")))
		}
	}
	switch {
	case verb == "a" || verb == "u":
		if streams {
			archive = c.Implied("-")
		}
		packFolders(c, archive, operands[2:])
	case verb == "d" || verb == "rn":
		c.Edit(archive)
	case verb != "x" && verb != "e":
		listArchive(c, archive)
	case streams:
		c.Print(c.Derive(c.Read(archive), 0))
	default:
		extractInto(c, dir, c.Read(archive))
	}
}

// packFolders adds whole folders to an archive, the working directory if none is named.
func packFolders(c *call, archive value.Field, sources []value.Field) {
	if len(sources) == 0 {
		sources = []value.Field{c.Implied(".")}
	}
	c.Flags |= cmd.Recursive
	updateArchive(c, archive, sources)
}

func runRar(c *call) {
	switches, operands := archiveSwitches(c)
	if len(operands) < 2 {
		return
	}
	verb, archive, dir := operands[0].String(), operands[1], c.Implied(".")
	if last := operands[len(operands)-1]; len(operands) > 2 && (strings.HasSuffix(last.Suffix(), "/") || c.IsDir(last)) {
		dir = last
	}
	if verb == "m" || slices.ContainsFunc(switches, func(f value.Field) bool { return wordlist.Has("-df -dw", f.String()) }) {
		c.Flags |= cmd.Consumes
	}
	switch verb {
	case "a", "u", "f", "m":
		packFolders(c, archive, operands[2:])
	case "d", "rn", "c", "k":
		c.Edit(archive)
	case "x", "e":
		extractInto(c, dir, c.Read(archive))
	case "p":
		c.Print(c.Derive(c.Read(archive), 0))
	default:
		listArchive(c, archive)
	}
}

func runCpio(c *call) {
	c.ApplyOptions()
	archive := c.ValueOr("-F --file -I -O", "-")
	dir := c.ValueOr("-D --directory", ".")
	switch {
	case c.Is(cmd.Summary), c.Has("--only-verify-crc") && c.Has("-i --extract"):
		listArchive(c, archive)
	case c.Has("-o --create"):
		sources := listedFiles(c, c.Input())
		content := archiveContent(c, cpioFiles(c, sources))
		c.Packs(content, func() ([]world.Member, bool) { return cpioPacks(c, sources) })
		c.Write(archive, content)
		finishArchive(c, archive, sources)
	case c.Has("-p --pass-through") && len(c.Operands) > 0:
		sources := listedFiles(c, c.Input())
		if words, known := wordsOf(c, sources); known && len(words) == 0 && len(sources) > 0 {
			return
		}
		content := archiveContent(c, cpioFiles(c, sources))
		members := func() ([]world.Member, bool) { return cpioPacks(c, sources) }
		cpioExtraction(c, c.Operands[0], members).itemize(c, func() { extractInto(c, c.Operands[0], content) })
		finishArchive(c, c.Operands[0], sources)
	case c.Has("--to-stdout"):
		c.Print(c.Derive(c.Read(archive), 0))
	case c.Has("-i --extract"):
		content := c.Read(archive)
		cpioExtraction(c, dir, func() ([]world.Member, bool) {
			members, known := c.Packed(content)
			return members, known && len(c.Operands) == 0 && !slices.ContainsFunc(members, func(m world.Member) bool { return path.IsAbs(m.Name) })
		}).itemize(c, func() { extractInto(c, dir, content) })
	}
}

// cpioFiles returns the sources that have content to read. Of a folder, cpio takes only the name and the mode.
func cpioFiles(c *call, sources []value.Field) (files []value.Field) {
	mayBeFile := func(word string) bool { return !kit.SurelyIs(c, c.Implied(word), world.Folder) }
	for _, source := range sources {
		words, known := c.Texts(source)
		if !known || slices.ContainsFunc(words, mayBeFile) {
			source.Hedged = source.Hedged || !known || c.Gives("-l --link") // which reads only what it cannot link
			files = append(files, source)
		}
	}
	return files
}

func runAr(c *call) {
	switches, operands := archiveSwitches(c)
	letters, dir := "", c.Implied(".")
	for _, given := range switches {
		if prefix := given.Prefix(); strings.HasPrefix(prefix, "--output=") {
			dir = given.With(given.Drop(len("--output=")))
		} else if prefix[1] != '-' {
			letters += prefix
		}
	}
	if letters == "" && len(operands) > 0 {
		letters, operands = operands[0].Prefix(), operands[1:]
	}
	if strings.ContainsAny(letters, "abiN") && len(operands) > 0 {
		operands = operands[1:] // a position or a count
	}
	switch {
	case len(operands) == 0:
	case strings.ContainsAny(letters, "rq"):
		updateArchive(c, operands[0], operands[1:])
	case strings.Contains(letters, "x"):
		extractInto(c, dir, c.Read(operands[0]))
	case strings.Contains(letters, "p"):
		c.Print(c.Derive(c.Read(operands[0]), 0))
	case strings.Contains(letters, "t"):
		listArchive(c, operands[0])
	default:
		c.Edit(operands[0])
	}
}
