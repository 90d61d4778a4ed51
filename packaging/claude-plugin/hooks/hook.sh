#!/bin/sh
# Starts the bashrisk program, which the plugin does not carry. The argument is the event.

# The copy that `bashrisk install` keeps is native, where PATH may have a launcher. Claude Code may also lack the user's PATH.
folders="${XDG_DATA_HOME:-$HOME/.local/share}/bashrisk/bin:$PATH:$HOME/.local/bin:$HOME/go/bin"

# A relative entry of PATH would let the project choose the program.
program=
IFS=:
set -f
for folder in $folders; do
  case $folder in
    /*) [ -f "$folder/bashrisk" ] && [ -x "$folder/bashrisk" ] && program=$folder/bashrisk && break ;;
  esac
done

if [ -n "$program" ]; then
  [ "$1" = SessionStart ] || exec "$program" hook claude
  exit 0
fi

missing='bashrisk is NOT INSTALLED, so its plugin stops every command and file tool.'
missing="$missing Put the bashrisk program on PATH, or switch the plugin off with /plugin."
case $1 in
  SessionStart) printf '{"systemMessage":"%s"}\n' "$missing" ;;
  PreToolUse)
    echo "$missing Tell the user." >&2
    exit 2
    ;;
esac
