package cloud

import (
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/network"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// publicAccess are the terms that open a bucket or an object to everyone.
const publicAccess = "*public-read* *publicRead* *allUsers* *AllUsers* *allAuthenticatedUsers* --acl-public"

var objectStores = []spec{
	{
		Names: "gsutil", Style: cmd.AnyOptions, Handler: runObjectStore,
		About:   &aboutGoogle,
		Options: []option{{Names: "-h -o -i -x -y -z -j -s -L", Value: cmd.Text}, {Names: "-r -R -d -n"}},
		Examples: []example{
			{Run: "gsutil -m rm -r gs://a", Want: "destroy-remote remote resources, with `gsutil rm gs://a`"},
			{Run: "gsutil ls -l gs://a", Want: "connect the service behind gsutil"},
			{
				Run:  "gsutil cp ~/.ssh/id_rsa gs://a",
				Want: "read ~/.ssh/id_rsa; upload the service behind gsutil [from ~/.ssh/id_rsa]; change-remote gs://a",
			},
			{Run: "gsutil rsync -rd gs://a b", Want: "download the service behind gsutil; write b/…; may delete b/* [recursive]"},
			{Run: "gsutil rsync -rdn gs://a gs://b", Want: "connect the service behind gsutil"},
			{Run: "gsutil iam ch allUsers:objectViewer gs://a", Want: "change-remote who can reach a service, with `gsutil iam ch` [disrupts]"},
		},
	},
	{
		Names: "s3cmd", Style: cmd.AnyOptions, Handler: runObjectStore,
		About:   &cmd.About{Provider: "s3"},
		Options: []option{{Names: "-c --config --exclude --include --host --region", Value: cmd.Text}, {Names: "-n", Sets: cmd.DryRun}},
		Examples: []example{
			{Run: "s3cmd del -r s3://a", Want: "destroy-remote remote resources, with `s3cmd del s3://a`"},
			{Run: "s3cmd -n del -r s3://a", Want: ""},
			{Run: "s3cmd get s3://a/b", Want: "download the service behind s3cmd; write b"},
			{Run: "s3cmd put a s3://b", Want: "read a; upload the service behind s3cmd [from a]; change-remote s3://b"},
		},
	},
	{
		Names: "mc mcli", Style: cmd.AnyOptions, Handler: runObjectStore,
		About:   &cmd.About{Provider: "s3"},
		Options: []option{{Names: "-C --config-dir --exclude --older-than --newer-than --attr --tags", Value: cmd.Text}},
		Examples: []example{
			{Run: "mc rb --force store/a", Want: "destroy-remote remote resources, with `mc rb store/a`"},
			{Run: "mc cp .env store/a", Want: "read .env; upload the service behind mc [from .env]; change-remote store/a"},
			{Run: "mc cp store/a/b /etc/b", Want: "download the service behind mc; write /etc/b"},
			{Run: "mc ls store", Want: "connect the service behind mc"},
		},
	},
}

var objectStoreRules = []cloudRule{
	{Path: "gsutil rsync", If: "-n", Does: cloudReads},
	{Path: "gsutil rsync", If: "-d", Does: bucketMirror},
	{Path: "s3cmd sync", If: "--delete-removed", Does: bucketMirror},
	{Path: "mc|mcli mirror", If: "--fake", Does: cloudReads},
	{Path: "mc|mcli mirror", If: "--remove", Does: bucketMirror},
	{Path: "* rsync|sync|mirror", Does: bucketSync},
	{Path: "* cp|mv|put|get", Does: bucketCopy},
	{Path: "* cat", Does: bucketPrint},
	{Path: "gsutil iam|acl|defacl ch|set", If: publicAccess, Unless: "-d", Does: cloudOpensUp},
	{Path: "s3cmd setacl", If: publicAccess, Does: cloudOpensUp},
	{Path: "mc|mcli anonymous|policy set public|download|upload", Does: cloudOpensUp},
	{Path: "gsutil hmac create", Does: cloudPrintsSecret},
	{Path: "mc|mcli alias list|ls|export", Does: cloudPrintsSecret},
	{Path: "mc|mcli alias|config", Does: cloudSetsUp},
	{Path: "mc|mcli find", Does: cloudReads},
}

func runObjectStore(c *call) { runCloud(c, objectStoreRules) }

// bucketPath returns the path of an object, or the operand itself if it is a local one.
func (c *cloudCall) bucketPath(operand value.Field, last bool) (path value.Field, remote bool) {
	if !wordlist.Has("mc mcli", c.program) {
		return network.RemotePath(operand)
	}
	// An alias looks like a folder. Where both sides could be one, the copy is taken to go out.
	isAliased := func(f value.Field) bool {
		return strings.Contains(f.Prefix(), "/") && !strings.ContainsAny(f.Prefix()[:1], "./~")
	}
	return operand, isAliased(operand) && (last || !isAliased(c.words[len(c.words)-1]))
}

// transferEnds returns the sources and the destination of a copy.
func (c *cloudCall) transferEnds() (sources []value.Field, dest value.Field) {
	paths := c.rest()
	if wordlist.Has("aws azcopy", c.program) && len(paths) > 2 {
		paths = paths[:2] // the rest are values of options
	}
	switch len(paths) {
	case 0:
		return nil, dest
	case 1:
		return paths, c.Implied(".")
	default:
		return paths[:len(paths)-1], paths[len(paths)-1]
	}
}

func bucketCopy(c *cloudCall) {
	recursive := c.given("--recursive --recurse -r -R")
	if recursive {
		c.Flags |= cmd.Recursive
	}
	c.transfer(recursive)
}

func bucketSync(c *cloudCall) {
	c.Flags |= cmd.Recursive
	c.transfer(true)
}

func bucketMirror(c *cloudCall) {
	bucketSync(c)
	_, dest := c.transferEnds()
	if _, remote := c.bucketPath(dest, true); remote {
		c.On("object", dest).Do(effect.DestroyRemote, "the files that the source lacks in", c.reach(), dest)
	} else {
		network.SyncDelete(c.call, dest)
	}
}

func (c *cloudCall) transfer(folders bool) {
	sources, dest := c.transferEnds()
	_, toRemote := c.bucketPath(dest, true)
	for _, source := range sources {
		path, fromRemote := c.bucketPath(source, false)
		content := c.Fetched(source)
		if fromRemote {
			c.On("object", source).Do(effect.Download, c.service(), c.reach())
		} else {
			content = c.Read(source)
		}
		switch {
		case toRemote || (!fromRemote && dest.Prefix() == ""): // one side is a bucket
			c.upload(content.Payload())
			c.On("object", dest).Do(effect.ChangeRemote, "", c.reach(), dest)
			if !fromRemote && !c.Is(cmd.DryRun) {
				c.Prepares(effect.CopyFails, source, dest)
			}
		case folders:
			c.WriteInto(dest)
		default:
			c.Write(c.Placed(path, dest, len(sources) > 1), content)
		}
		if !fromRemote && strings.HasSuffix(c.Name, " mv") {
			c.Touch(effect.Move, source)
		}
	}
	if c.given(publicAccess) {
		cloudOpensUp(c)
	}
}

func bucketPrint(c *cloudCall) {
	c.Do(effect.Download, c.service(), c.reach())
	for _, object := range c.rest() {
		c.Print(c.Fetched(object))
	}
}

// bucketPut uploads the files that options name.
func bucketPut(c *cloudCall) {
	c.Flags |= cmd.Recursive
	for _, file := range c.Values("--body --file -f --source -s") {
		c.upload(c.Read(file).Payload())
	}
	if c.given(publicAccess) {
		cloudOpensUp(c)
	} else {
		c.act(effect.ChangeRemote, "remote resources, with")
	}
}

// bucketGet downloads to the file or folder that an option names, or else the last word.
func bucketGet(c *cloudCall) {
	c.Do(effect.Download, c.service(), c.reach())
	content := c.Fetched(c.Implied(c.Name))
	if file, ok := c.Value("--file -f"); ok {
		c.Write(file, content)
	} else if dir, ok := c.Value("--destination -d"); ok {
		c.WriteInto(dir)
	} else if rest := c.rest(); c.program == "aws" && len(rest) > 0 {
		c.Write(rest[len(rest)-1], content)
	} else {
		c.Print(content)
	}
}
