package extract

import "strings"

func readPackageJSON(text string, found *collection) error {
	root, err := parseJSON(text, false)
	if err != nil {
		return err
	}
	r := runner{start: "#!/bin/sh\n", lenient: true, builtIn: func(name string) value {
		if name == "INIT_CWD" {
			return projectFolder()
		}
		return givenIf(strings.HasPrefix(name, "npm_package_"), name)
	}}
	for _, script := range members(root.Find("/scripts")) {
		found.run(r, jsonCode(text, script), nil)
	}
	return nil
}
