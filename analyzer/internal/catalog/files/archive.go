package files

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var archivers = []spec{
	{
		Names: "tar gtar bsdtar gnutar", Style: cmd.NoOptions, Options: tarOptions, Handler: runTar,
		Examples: []example{
			{Run: "tar czf a.tgz src", Want: "read src [recursive]; write a.tgz"},
			{Run: "tar cfC a.tar /etc hosts", Want: "read /etc/hosts [recursive]; write a.tar"},
			{Run: "tar -cf a.tar --exclude .git a -C /etc b", Want: "read a [recursive]; read /etc/b [recursive]; write a.tar"},
			{Run: "tar -rf a.tar b", Want: "read b [recursive]; append a.tar"},
			{Run: "tar -cf a.tar -T list", Want: "read list; write a.tar"},
			{Run: "tar cz ~/.ssh | base64", Want: "read ~/.ssh [recursive]; expose ~/.ssh"},
			{Run: "tar cf a.tar --remove-files src", Want: "read src [recursive]; write a.tar; move src [recursive]"},
			{Run: "tar cf /dev/null --remove-files src", Want: "read src [recursive]; delete src [recursive]"},
			{Run: "tar cf a.tar src; rm -r src", Want: "read src [recursive]; write a.tar; delete src [recursive despite tar]"},
			{Run: "tar cf a.tar s; tar tf a.tar && rm -r s", Want: "read s [recursive]; write a.tar; read a.tar; delete s [recursive]"},
			{Run: "tar -cf a.tar --usage b", Want: ""},
			{Run: "tar -tvf a.tar", Want: "read a.tar"},
			{Run: "tar xf a.tar", Want: "read a.tar; write …"},
			{Run: "tar -xzf a.tgz -C /usr/local --strip-components 1", Want: "read a.tgz; write /usr/local/…"},
			{Run: "tar -xf a.tar -C / etc/hosts", Want: "read a.tar; write /etc/hosts"},
			{Run: "tar -xPf a.tar", Want: "read a.tar; write the paths in a.tar"},
			{Run: "tar -xOf a.tar b", Want: "read a.tar"},
			{Run: "tar -xf a.tar --recursive-unlink -C /srv", Want: "read a.tar; delete /srv/… [recursive]; write /srv/…"},
			{Run: "bsdtar -cLf a.tar -s /a/b/ a", Want: "read a [recursive]; write a.tar"},
			{Run: "tar --delete -f a.tar b", Want: "write a.tar [edits]"},
			{Run: "tar -xf a.tar --to-command 'rm b'", Want: "read a.tar; delete b"},
			{Run: "tar -tf a.tar --checkpoint=1 --checkpoint-action=exec='rm b'", Want: "delete b; read a.tar"},
			{Run: "tar -I 'zstd -19' -cf a.tzst b", Want: "read b [recursive]; write a.tzst"},
			{Run: "tar cf box.test:/a.tar .env", Want: "read .env [recursive]; upload box.test [from .env]"},
		},
	},
	{
		Names: "zip", Handler: runZip,
		About: &cmd.About{Passwords: "-P --password"},
		Options: []option{
			{Names: "-r --recurse-paths -R --recurse-patterns", Sets: cmd.Recursive},
			{Names: "-m --move", Sets: cmd.Consumes},
			{Names: "-sf --show-files -su", Sets: cmd.DryRun},
			{Names: "-lf --logfile-path", Value: cmd.Reports},
			{Names: "-TT --unzip-command -O --out --output-file -P --password -b --temp-path -n --suffixes", Value: cmd.Text},
			{Names: "-s --split-size -t --from-date -tt --before-date -Z --compression-method -ds --dot-size -UN --unicode", Value: cmd.Text},
			{Names: "-x --exclude -i --include", Value: cmd.Text},
			{Names: "-d --delete -@ --names-stdin -T --test"},
			{Names: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -q --quiet -v --verbose -j --junk-paths -u --update -f --freshen -g --grow"},
			{Names: "-e --encrypt -y --symlinks -X --no-extra -D --no-dir-entries -FS --filesync -F -FF -o -l -ll -k -A -c -z -MM"},
			{Names: "-db --display-bytes -dc --display-counts -dd --display-dots -dg --display-globaldots -du --display-usize -dv"},
			{Names: "--display-volume -DF --difference-archive -FI --fifo -ic --ignore-case -J --junk-sfx -la --log-append -li"},
			{Names: "--log-info -nw --no-wild -p --paths -RE --regex -sc -sv -sp -sb -U --copy-entries -ws --wild-stop-dirs"},
			{Names: "--must-match --latest-time --fix --fixfix --to-crlf --from-crlf --adjust-sfx --entry-comments --archive-comment"},
			{Names: "-L -h -h2 -so", Sets: cmd.Informs},
		},
		Examples: []example{
			{Run: "zip -qr9 a.zip src -x '*.o' .env", Want: "read src [recursive]; write a.zip [edits]"},
			{Run: "zip -m a b", Want: "read b; write a.zip [edits]; move b"},
			{Run: "zip -d a.zip b", Want: "write a.zip [edits]"},
			{Run: "zip -db a.zip b", Want: "read b; write a.zip [edits]"},
			{Run: "zip -r - ~/.ssh", Want: "read ~/.ssh [recursive]; expose ~/.ssh"},
			{Run: "zip a.zip b --out c", Want: "read a.zip; read b; write c.zip [edits]"},
			{Run: "zip -T a.zip", Want: "read a.zip"},
			{Run: "zip a.zip b -T -TT 'rm c'", Want: "delete c; read b; write a.zip [edits]"},
		},
	},
	{
		Names: "unzip zipinfo", Style: cmd.AnyOptions, Handler: runUnzip,
		About: &cmd.About{Passwords: "-P"},
		Options: []option{
			{Names: "-d -P -O -I", Value: cmd.Text},
			{Names: "-l -t -v -z -Z", Sets: cmd.Summary},
			{Names: "-n", Sets: cmd.KeepsExisting},
			{Names: "-p -c"},
		},
		Examples: []example{
			{Run: "unzip -qo a.zip -d /opt/a", Want: "read a.zip; write /opt/a/…"},
			{Run: "unzip -n a.zip", Want: "read a.zip; create …"},
			{Run: "unzip -l a.zip; unzip -p a.zip b; zipinfo a.zip", Want: "read a.zip; read a.zip; read a.zip"},
		},
	},
	{
		Names: "xz unxz lzma unlzma lzip", Is: effect.PassesOn, Style: cmd.AnyOptions, Sets: cmd.Consumes, Handler: runCompressor,
		Options: []option{
			{Names: "-l --list -t --test", Sets: cmd.Summary},
			{Names: "-S --suffix -T --threads -F --format -C --check -M --memlimit -b", Value: cmd.Text},
			{Names: "--memory --memlimit-compress --memlimit-decompress --memlimit-mt-decompress --block-size", Value: cmd.Text},
			{Names: "--block-list --flush-timeout", Value: cmd.Text},
			{Names: "-H --long-help", Sets: cmd.Informs},
			{Names: "-c --stdout --to-stdout -d --decompress --uncompress -f --force -k --keep"},
		},
		Examples: []example{{Run: "xz -kf -T 0 a", Want: "read a; write a.xz"}, {Run: "xz --long-help a", Want: ""}},
	},
	{
		Names: "gzip gunzip bzip2 bunzip2 pbzip2 compress uncompress", Is: effect.PassesOn,
		Style: cmd.AnyOptions, Sets: cmd.Consumes, Handler: runCompressor,
		Options: []option{
			{Names: "-r --recursive", Sets: cmd.Recursive},
			{Names: "-l --list -t --test", Sets: cmd.Summary},
			{Names: "-S --suffix -b", Value: cmd.Text},
			{Names: "--license", Sets: cmd.Informs},
			{Names: "-c --stdout --to-stdout -d --decompress --uncompress -f --force -k --keep"},
		},
		Examples: []example{
			{Run: "gzip -9 a", Want: "read a; create a.gz; move a"},
			{Run: "gzip *", Want: "read * [covers-workspace]; create *.gz; move some of *"},
			{Run: "gzip -M a", Want: "read a; create a.gz; move a"},
			{Run: "gunzip a.tgz", Want: "read a.tgz; create a.tar; move a.tgz"},
			{Run: "bzip2 -dk a.bz2", Want: "read a.bz2; create a"},
			{Run: "gzip -c .env", Want: "read .env; expose .env"},
			{Run: "gzip -t a.gz", Want: "read a.gz"},
			{Run: "gzip -r logs", Want: "write logs [recursive edits]"},
		},
	},
	{
		Names: "pigz unpigz", Style: cmd.AnyOptions, Sets: cmd.Consumes, Handler: runCompressor,
		Options: []option{
			{Names: "-r --recursive", Sets: cmd.Recursive},
			{Names: "-l --list -t --test", Sets: cmd.Summary},
			{Names: "-S --suffix -p --processes -b --blocksize -A --alias -C --comment -I --iterations -J --maxsplits", Value: cmd.Text},
			{Names: "-K --zip -z --zlib"}, {Names: "-L --license", Sets: cmd.Informs},
			{Names: "-c --stdout --to-stdout -d --decompress --uncompress -f --force -k --keep"},
		},
		Examples: []example{
			{Run: "pigz -K a; pigz -kz b", Want: "read a; create a.zip; move a; read b; create b.zz"},
			{Run: "pigz -p 4 -M a", Want: "read a; create a.gz; move a"},
		},
	},
	{
		Names: "zstd unzstd zstdmt", Is: effect.PassesOn, Style: cmd.AnyOptions, Handler: runCompressor,
		Options: []option{
			{Names: "-r", Sets: cmd.Recursive},
			{Names: "--rm", Sets: cmd.Consumes},
			{Names: "-l --list -t --test", Sets: cmd.Summary},
			{Names: "-o -D --output-dir-flat --output-dir-mirror --memory --maxdict", Value: cmd.Text},
			{Names: "-c --stdout -d --decompress --uncompress -f --force -k --keep"},
		},
		Examples: []example{
			{Run: "zstd -19 -T0 a", Want: "read a; create a.zst"},
			{Run: "zstd -df --rm a.zst -o b", Want: "read a.zst; write b; move a.zst"},
		},
	},
	{
		Names: "lz4 unlz4", Style: cmd.AnyOptions, Handler: runCompressor,
		Options: []option{
			{Names: "-r", Sets: cmd.Recursive},
			{Names: "--rm", Sets: cmd.Consumes},
			{Names: "--list -t --test", Sets: cmd.Summary},
			{Names: "-D", Value: cmd.Text},
			{Names: "-m --multiple"},
			{Names: "-c --stdout --to-stdout -d --decompress --uncompress -f --force -k --keep"},
		},
		Examples: []example{
			{Run: "lz4 -l a b", Want: "read a; create b"},
			{Run: "lz4 -m a b", Want: "read a; create a.lz4; read b; create b.lz4"},
		},
	},
	{
		Names: "brotli", Style: cmd.AnyOptions, Handler: runCompressor,
		Options: []option{
			{Names: "--rm -j", Sets: cmd.Consumes},
			{Names: "-t --test", Sets: cmd.Summary},
			{Names: "-o --output -q --quality -w --lgwin -S --suffix -D --dictionary", Value: cmd.Text},
			{Names: "-c --stdout -d --decompress -f --force -k --keep"},
		},
		Examples: []example{
			{Run: "brotli -q 11 a", Want: "read a; create a.br"},
		},
	},
	{
		Names: "zcat gzcat bzcat", Style: cmd.AnyOptions, Output: cmd.Transforms, Handler: runDecompressingCat,
		Options:  []option{{Names: "-S --suffix", Value: cmd.Text}},
		Examples: []example{{Run: "zcat -f -M a.gz", Want: "read a.gz"}},
	},
	{
		Names: "xzcat lzcat zstdcat lz4cat", Style: cmd.AnyOptions, Output: cmd.Transforms, Handler: runDecompressingCat,
		Options:  []option{{Names: "-S --suffix -T --threads -F --format -M --memlimit --memory -D", Value: cmd.Text}},
		Examples: []example{{Run: "xzcat -T 0 a.xz", Want: "read a.xz"}},
	},
	{
		Names: "7z 7za 7zr 7zz", Style: cmd.NoOptions, Handler: run7z,
		About: &cmd.About{Passwords: "-p"},
		Examples: []example{
			{Run: "7z a -mx=9 -psecret a.7z src", Want: "read src [recursive]; write a.7z [edits]"},
			{Run: "7z a -sdel a.7z src", Want: "read src [recursive]; write a.7z [edits]; move src [recursive]"},
			{Run: "7z x -y a.7z -o/opt/a", Want: "read a.7z; write /opt/a/…"},
			{Run: "7z l a.7z; 7z e -so a.7z", Want: "read a.7z; read a.7z"},
		},
	},
	{
		Names: "unrar rar", Style: cmd.NoOptions, Handler: runRar,
		Examples: []example{
			{Run: "unrar x -o+ a.rar /opt/a/", Want: "read a.rar; write /opt/a/…"},
			{Run: "unrar l a.rar", Want: "read a.rar"},
			{Run: "rar m a.rar src", Want: "read src [recursive]; write a.rar [edits]; move src [recursive]"},
		},
	},
	{
		Names: "cpio", Style: cmd.AnyOptions, Handler: runCpio,
		Options: []option{
			{Names: "-F --file -I -O -D --directory -H --format -R --owner -C --io-size -M --message", Value: cmd.Text},
			{Names: "--block-size -W --warning --rsh-command", Value: cmd.Text},
			{Names: "-E --pattern-file", Value: cmd.Loads},
			{Names: "-t --list", Sets: cmd.Summary},
			{Names: "-A --append", Sets: cmd.Appending},
			{Names: "-o --create -i --extract -p --pass-through --to-stdout"},
		},
		Examples: []example{
			{Run: "echo a | cpio -o -H newc -O a.cpio", Want: "read a; write a.cpio"},
			{Run: "cpio -idm -D /opt < a.cpio", Want: "read a.cpio; write /opt/…"},
			{Run: "echo a | cpio -pd /srv", Want: "read a; write /srv/…"},
			{Run: "cpio -it -E names -F a.cpio", Want: "read names; read a.cpio"},
			{Run: "cpio -it -F a.cpio", Want: "read a.cpio"},
		},
	},
	{
		Names: "ar gcc-ar llvm-ar", Style: cmd.NoOptions, Handler: runAr,
		Examples: []example{
			{Run: "ar rcs a.a b.o", Want: "read b.o; write a.a [edits]"},
			{Run: "ar -x a.deb", Want: "read a.deb; write …"},
			{Run: "ar t a.a", Want: "read a.a"},
			{Run: "ar --version", Want: ""},
		},
	},
}
