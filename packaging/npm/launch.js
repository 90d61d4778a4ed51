// Starts one of the native programs, which lie in the package for this platform.
"use strict";

const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { constants } = require("node:os");
const path = require("node:path");

// bashrisk's own code for an error. Agents block a call on it, and 1 would mean ask or findings.
const FAILED = 2;

/** @type {NodeJS.Signals[]} */
const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/**
 * @param {string} file
 * @returns {{version: string, optionalDependencies?: Record<string, string>}}
 */
function readManifest(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/**
 * Returns the folder of the programs, or throws an error that says what to do.
 * @returns {string}
 */
function findPrograms() {
  const own = readManifest(path.join(__dirname, "package.json"));
  const built = Object.keys(own.optionalDependencies ?? {});
  const platform = `${process.platform}-${process.arch}`;
  const name = `@bashrisk/${platform}`;
  if (!built.includes(name)) {
    const others = built.map((other) => path.posix.basename(other)).join(", ") || "none";
    throw new Error(`this package has no programs for ${platform} (it has: ${others}); in a clone, use: go install ./cmd/...`);
  }
  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch (cause) {
    const advice = "Install it with bashrisk, without --omit=optional, and do not copy node_modules from another platform.";
    throw new Error(`the programs are in the optional dependency ${name}, which is not installed. ${advice}`, { cause });
  }
  const { version } = readManifest(manifest);
  if (version !== own.version) {
    throw new Error(`this is version ${own.version}, but ${name} is ${version}; install both again`);
  }
  return path.join(path.dirname(manifest), "bin");
}

/**
 * @param {unknown} error
 * @returns {never}
 */
function fail(error) {
  console.error(`bashrisk: ${error instanceof Error ? error.message : error}`);
  process.exit(FAILED);
}

/**
 * Runs a program on this process's arguments and streams, and ends as it does.
 * @param {string} program
 */
function launch(program) {
  /** @type {import("node:child_process").ChildProcess} */
  let child;
  // Listening first leaves no moment in which a signal would end the launcher alone.
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  try {
    child = spawn(path.join(findPrograms(), program), process.argv.slice(2), { stdio: "inherit" });
  } catch (error) {
    fail(error);
  }
  child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code ?? FAILED);
    process.removeAllListeners(signal);
    process.exitCode = 128 + constants.signals[signal]; // for a signal that Node ignores, such as SIGPIPE
    process.kill(process.pid, signal);
  });
}

module.exports = { launch };
