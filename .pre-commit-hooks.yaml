- id: bashrisk
  name: bashrisk
  description: Finds the lines of shell scripts that can destroy something by accident.
  entry: bashrisk lint
  language: golang
  types: [shell]
  exclude_types: [csh, tcsh, cbsd, fish]
  exclude: (?i)\.(in|erb|j2|jinja|tmpl|tpl|template)$
- id: bashrisk-embedded
  name: bashrisk (CI files, Dockerfiles, Makefiles)
  description: The same for the shell in files of other kinds, and for the scripts that pre-commit does not know as such.
  entry: bashrisk lint
  language: golang
  exclude_types: [shell, binary]
  # A test holds these patterns to the files that lint reads in a folder.
  files: |-
    (?xi)(^|/)(
      (\.github/workflows|\.gitlab/ci|\.circleci|\.?azure-pipelines|\.azuredevops|\.?taskfiles)/.+\.ya?ml
      |(action|[^/]*\.gitlab-ci|\.travis|\.?azure-pipelines[^/]*|(taskfile|compose)(\.[^/]*)?|docker-compose[^/]*)\.ya?ml
      |((gnu)?makefile|(docker|container)file)(\.[^/]*)?|[^/]*\.(mk|mak|just|justfile|dockerfile)|debian/rules|justfile
      |package\.json
      |(agents|claude|claude\.local|gemini|skill|copilot-instructions)\.md
      |(\.claude/(commands|skills|agents|rules)|\.agents/skills|\.codex/(prompts|skills)|\.cursor/(commands|rules)
        |\.github/(prompts|instructions|agents|skills)|\.opencode/commands?|\.windsurf/workflows)/.+\.(md|markdown|mdc)
      |((\.claude|\.github/copilot)/settings(\.local)?|\.(gemini|qwen|factory)/settings)\.json
      |((\.(codex|cursor|factory|windsurf)|hooks)/hooks|\.github/hooks/.+)\.json
      |(\.codex/config|\.gemini/commands/.+)\.toml
      |[^/]*\.(ash|dash|ksh|mksh|zsh-theme|ebuild|eclass)|apkbuild
      |\.husky/(pre|post|prepare|commit|applypatch|update|push|reference|sendemail|proc)(-[^/.]*)?
      |([^/]*[._]|dot-)?(bashrc|bash_(profile|login|logout|aliases|functions|exports|prompt)|envrc|direnvrc
        |zshrc|zshenv|zprofile|zlogin|zlogout|m?kshrc)(\.local|\.symlink)?
      |(\.|dot[_-])(profile|shrc|xprofile|xinitrc|xsessionrc)(\.local|\.symlink)?
    )$
  exclude: |-
    (?xi)(^|/)(
      ((gnu)?makefile|(docker|container)file)(\.[^/]*)?\.(go|py|js|ts|rs|rb|pl|c|h|txt|html|vim|dockerignore|am|in|j2|tmpl|template
        |md|markdown|mdc|ya?ml|json|toml)
      |(gnu)?makefile(\.[^/]*)?\.(msc|msvc|vc|nmake|win)
    )$
