#!/bin/sh
# Written by `bashrisk install`. It shows each tool call to bashrisk before Cline runs it.
exec bashrisk hook
