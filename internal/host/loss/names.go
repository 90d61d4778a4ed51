package loss

import (
	"path"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

func isLitter(name string) bool {
	return wordlist.Has(".DS_Store Thumbs.db .gitkeep", name) || wordlist.Has(".pyc .o .class .log .tmp .swp .tsbuildinfo", path.Ext(name))
}

func holdsData(relative string) bool {
	const dataFolders = "data db database pgdata uploads storage media backup backups notes secrets private"
	for name := range strings.SplitSeq(relative, "/") {
		if wordlist.Has(dataFolders, strings.TrimPrefix(name, ".")) {
			return true
		}
	}
	return false
}
