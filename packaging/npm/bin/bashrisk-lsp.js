#!/usr/bin/env node
require("../launch.js").launch("bashrisk-lsp");
