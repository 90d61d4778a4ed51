package extract

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile/justfile"
)

func readJustfile(text string, found *collection) error {
	project, err := openTaskProject(found.path, text)
	if err != nil {
		return err
	}
	defer project.close()
	scripts, err := justfile.Survey(project.host(project.dir()), project.file)
	addScripts(found, text, scripts, func(code string) string { return strings.ReplaceAll(code, "{{", "{{{{") })
	return err
}
