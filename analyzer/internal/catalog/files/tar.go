package files

import (
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/locate"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

var tarOptions = []option{
	{Names: "-c --create"},
	{Names: "-x --extract --get"},
	{Names: "-r --append -u --update -A --catenate --concatenate", Sets: cmd.Appending},
	{Names: "-t --list -d --diff --compare --test-label", Sets: cmd.Summary},
	{Names: "--delete"},
	{Names: "-f --file", Value: cmd.Text},
	{Names: "-C --directory --cd", Value: cmd.Text},
	{Names: "-T --files-from", Value: cmd.Text},
	{Names: "--add-file", Value: cmd.Text},
	{Names: "--to-command", Value: cmd.Code},
	{Names: "--checkpoint-action", Value: cmd.Code},
	{Names: "-I --use-compress-program -F --info-script --new-volume-script --rsh-command", Value: cmd.Code},
	{Names: "-X --exclude-from --group-map --owner-map", Value: cmd.Loads},
	{Names: "-g --listed-incremental --index-file --volno-file", Value: cmd.Reports},
	{Names: "--remove-files", Sets: cmd.Consumes},
	{Names: "-k --keep-old-files --skip-old-files", Sets: cmd.KeepsExisting},
	{Names: "-O --to-stdout"},
	{Names: "-P --absolute-names --absolute-paths --insecure"},
	{Names: "--force-local"},
	{Names: "--recursive-unlink"},
	{Names: "--exclude --include --exclude-ignore --exclude-ignore-recursive --exclude-tag --exclude-tag-all", Value: cmd.Text},
	{Names: "--strip-components --transform --xform --owner --group --mode --mtime --sort -H --format --warning", Value: cmd.Text},
	{Names: "-b --blocking-factor --record-size -L --tape-length -V --label -K --starting-file --level --suffix", Value: cmd.Text},
	{Names: "-N --newer --after-date --newer-mtime --pax-option --xattrs-include --xattrs-exclude --quoting-style", Value: cmd.Text},
	{Names: "--exclude-tag-under --options --uid --gid --uname --gname --hole-detection --sparse-version", Value: cmd.Text},
	{Names: "--rmt-command --quote-chars --no-quote-chars --block-size --passphrase --newer-than", Value: cmd.Text},
	{Names: "--newer-mtime-than --older --older-than --older-mtime --older-mtime-than", Value: cmd.Text},
	{Names: "-z --gzip --gunzip --ungzip -j -y --bzip2 -J --xz -Z --compress --zstd --lzip --lzma --lzop --lz4 -a --auto-compress"},
	{Names: "-v --verbose -p --preserve-permissions --same-permissions --no-same-permissions -o --same-owner --no-same-owner"},
	{Names: "--numeric-owner -m --touch -h --dereference --hard-dereference -S --sparse -s --preserve-order -i --ignore-zeros"},
	{Names: "--overwrite --overwrite-dir --no-overwrite-dir --keep-newer-files --keep-directory-symlink -U --unlink-first"},
	{Names: "--exclude-vcs --exclude-vcs-ignores --exclude-backups --exclude-caches --exclude-caches-all --exclude-caches-under"},
	{Names: "--wildcards --no-wildcards --wildcards-match-slash --anchored --no-anchored --ignore-case --null --no-null"},
	{Names: "--recursion --no-recursion --one-file-system --one-top-level --ignore-failed-read --ignore-command-error -W --verify"},
	{Names: "--acls --no-acls --xattrs --no-xattrs --selinux --no-selinux --no-mac-metadata --disable-copyfile --no-fflags"},
	{Names: "--checkpoint --totals --utc --full-time --clamp-mtime --atime-preserve --occurrence --backup --posix"},
	{Names: "--usage --show-defaults", Sets: cmd.Informs},
	{Names: "-B -G --incremental -l -M --multi-volume -n --seek --verbatim-files-from --show-transformed-names -q -R -w"},
	{Names: "--delay-directory-restore --no-auto-compress --no-unquote"},
	{Names: "--check-device --no-check-device --no-seek --restrict --no-ignore-command-error --no-delay-directory-restore"},
	{Names: "--same-order --read-full-records --old-archive --portability --uncompress --no-verbatim-files-from --unquote"},
	{Names: "--no-ignore-case --no-wildcards-match-slash --check-links --block-number --show-omitted-dirs --show-stored-names"},
	{Names: "--interactive --confirmation --fflags --mac-metadata --norecurse --nodump --fast-read --safe-writes"},
	{Names: "--no-safe-writes --unlink --bzip --bunzip2 --lrzip --modification-time --read-sparse --no-read-sparse"},
}

// tarDashed is the grammar once an old-style first argument is spelled as options.
var tarDashed = spec{Options: tarOptions, Handler: runTarOperation}

// bsdtarOptions are the letters that mean something else to GNU tar.
var bsdtarOptions = []option{{Names: "-H -L"}, {Names: "-s", Value: cmd.Text}}

func runTar(c *call) {
	args := c.Args
	if len(args) > 0 && args[0].Prefix() != "" && args[0].Prefix()[0] != '-' {
		// Each letter that takes a value takes the next argument in turn.
		const mostLetters = 32
		bundle, letters, rest := args[0], args[0].Prefix(), args[1:]
		args = nil
		for _, letter := range letters[:min(len(letters), mostLetters)] {
			args = append(args, bundle.With(value.Text("-"+string(letter))))
			if strings.ContainsRune("fCTXIFgbHKLNV", letter) && len(rest) > 0 {
				args = append(args, rest[0])
				rest = rest[1:]
			}
		}
		args = append(args, rest...)
	}
	grammar := tarDashed
	if c.Name == "bsdtar" {
		grammar.Options = slices.Concat(bsdtarOptions, tarOptions)
	}
	cmd.Parse(c.Shell, &grammar, c.Name, args, c.Span).Apply()
}

func runTarOperation(c *call) {
	tarSideEffects(c)
	archive := c.ValueOr("-f --file", "-")
	switch {
	case tarPacksFiles(c):
		tarCreate(c, archive)
	case c.Has("--delete"):
		c.Edit(archive)
	case c.Has("-x --extract --get"):
		tarExtract(c, archive)
	case c.Is(cmd.Summary):
		listArchive(c, archive)
	default:
		c.Opaque(0)
	}
}

func tarPacksFiles(c *call) bool { return c.Has("-c --create") || c.Is(cmd.Appending) }

func tarSideEffects(c *call) {
	for _, given := range c.Options {
		argument := given.Value
		switch role := given.Option.Value; {
		case !given.HasValue || given.Name == "--to-command":
		case role == cmd.Loads:
			c.Read(argument)
		case wordlist.Has("-g --listed-incremental", given.Name) && !tarPacksFiles(c): // only then is there a state to keep
		case role == cmd.Reports:
			c.Touch(effect.Write, argument)
		case wordlist.Has("-T --files-from", given.Name) && !tarPacksFiles(c) && !argument.Is("-"):
			c.Read(argument)
		case given.Name == "--rsh-command":
			if archive, _ := c.Value("-f --file"); tarHost(c, archive) || archive.Prefix() != archive.String() || archive.Empty() {
				c.RunCode(argument, cmd.Scope{Stdin: c.Produce(0), Maybe: !tarHost(c, archive)})
			}
		case wordlist.Has("-F --info-script --new-volume-script", given.Name): // if a volume gets full
			c.RunCode(argument, cmd.Scope{Stdin: c.Produce(0), Maybe: true})
		case given.Name == "--checkpoint-action":
			if strings.HasPrefix(argument.Prefix(), "exec=") {
				c.RunCode(argument.With(argument.Drop(len("exec="))), cmd.Scope{})
			}
		case role == cmd.Code:
			c.RunCode(argument, cmd.Scope{Stdin: c.Produce(0)})
		}
	}
}

// tarFolder returns where the -C options that stand before an offset lead.
func tarFolder(c *call, before int) (dir value.Field, moved bool) {
	dir = c.Implied(".")
	for _, next := range c.Values("-C --directory --cd") {
		if next.Span.Start > before {
			break
		}
		if moved && locate.IsRelative(next.Word) {
			next = next.With(dir.Under(next.Word))
		}
		dir, moved = next, true
	}
	return dir, moved
}

// tarHost reports whether GNU tar takes an archive's name as host:path.
func tarHost(c *call, archive value.Field) bool {
	host, _, found := strings.Cut(archive.Prefix(), ":")
	return found && host != "" && !strings.Contains(host, "/") && !c.Has("--force-local")
}

func tarCreate(c *call, archive value.Field) {
	sources := append(slices.Clone(c.Operands), c.Values("--add-file")...)
	if archive.HasGlob() { // the first match is the archive, and the others go into it
		sources = append(sources, archive)
		sources[len(sources)-1].Hedged = true
		if c.World().Lists() {
			archive = append(withLastSpelled(c, []value.Field{archive}), archive)[0]
		}
	}
	var content value.Value
	for _, list := range c.Values("-T --files-from") {
		names := c.Read(list)
		sources = append(sources, listedFiles(c, names)...)
		content = content.Append(names)
	}
	for i, source := range sources {
		if dir, moved := tarFolder(c, source.Span.End); moved && locate.IsRelative(source.Word) {
			sources[i] = source.With(dir.Under(source.Word))
		}
	}
	c.Flags = c.Flags&^cmd.KeepsExisting | cmd.Recursive
	content = c.Derive(content.Append(archiveContent(c, sources)), 0)
	c.Packs(content, func() ([]world.Member, bool) { return tarPacks(c) })
	if tarHost(c, archive) {
		c.Contact(effect.Connect, archive, content)
	} else {
		c.Write(archive, content)
	}
	finishArchive(c, archive, sources)
}

func tarExtract(c *call, archive value.Field) {
	var content value.Value
	if tarHost(c, archive) {
		c.Contact(effect.Download, archive, nil)
		content = c.Fetched(archive)
	} else {
		content = recompressed(c, c.Read(archive))
	}
	dir, _ := tarFolder(c, c.Span.End)
	if c.Has("--recursive-unlink -g --listed-incremental -G --incremental") {
		// They empty a folder that the archive has too, or take from it what the archive lacks.
		old := cmd.AnyFileIn(dir)
		old.Hedged = true
		c.File(effect.Delete, old, cmd.Access{Recursive: true})
	}
	code, piped := c.Value("--to-command")
	switch {
	case piped:
		c.RunCode(code, cmd.Scope{Stdin: content, Repeats: true})
	case c.Has("-O --to-stdout"):
		c.Print(content)
	case c.Has("-P --absolute-names --absolute-paths --insecure"):
		anywhere := &value.Unknown{Name: "the paths in " + archive.String(), Span: archive.Span, Shape: value.Several}
		c.Write(archive.With(anywhere.Word()), content)
	default:
		members := func() ([]world.Member, bool) { return tarUnpacks(c, content) }
		extraction{dir: dir, members: members}.itemize(c, func() { describeUnpacking(c, dir, content) })
	}
}

func describeUnpacking(c *call, dir value.Field, content value.Value) {
	if len(c.Operands) == 0 || c.Has("--strip-components --transform --xform --wildcards") {
		extractInto(c, dir, content)
		return
	}
	input, isKnown := c.Input().Known()
	isUnfed := c.ValueOr("-f --file", "-").Is("-") && (c.Stdin() == nil || isKnown && input == "")
	for _, member := range c.Operands {
		member.Hedged = member.Hedged || isUnfed // nothing shows that an archive comes
		c.Write(member.With(dir.Under(member.Word)), content)
	}
}
