package extract

import (
	"strings"

	"github.com/bashrisk/bashrisk/internal/taskfile/makefile"
)

func readMakefile(text string, found *collection) error {
	project, err := openTaskProject(found.path, text)
	if err != nil {
		return err
	}
	defer project.close()
	scripts, err := makefile.Survey(project.host, project.file)
	addScripts(found, text, scripts, func(code string) string { return strings.ReplaceAll(code, "$", "$$") })
	return err
}
