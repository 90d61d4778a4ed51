package main

const pythonSource = "packaging/python"

// packWheels has pip run hatchling, which reads these variables through pyproject.toml and hatch_build.py.
func packWheels(b *build) error {
	for _, p := range b.platforms {
		dir, err := b.stage("python-"+p.String(), map[string]string{".": pythonSource})
		if err != nil {
			return err
		}
		env := []string{"BASHRISK_VERSION=" + b.version, "BASHRISK_PROGRAMS=" + b.programs(p), "BASHRISK_WHEEL_TAG=" + p.wheelTag}
		if err := call(env, "python3", "-m", "pip", "wheel", "--no-deps", "--wheel-dir", b.out, dir); err != nil {
			return err
		}
	}
	return nil
}
